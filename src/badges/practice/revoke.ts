import { UsageError } from '../../base/errors.js';
import { quote } from '../../base/secrets.js';
import { parseTarget } from '../../base/target.js';
import { distinct } from '../../base/values.js';
import type { Practice } from './practice.js';
import { type BadgeName, currentOf, nameOf } from './standing.js';

export interface Revoking {
  domain: string;
  /** Its name, or the name of its file. Default: all of the domain's. */
  agent?: string;
  /** It is published, on the badge's page and in the ledger. */
  reason?: string;
}

/** Revokes a client's badges until it is named to `certify` again. */
export function revokeByHand(practice: Practice, { agent, reason, ...given }: Revoking): BadgeName[] {
  const { ledger } = practice;
  const domain = parseTarget(given.domain).name;
  const records = ledger.records.filter(({ badge }) => badge.credentialSubject.domain === domain);
  const held = currentOf(records);
  if (held.length === 0) throw new UsageError(`the site has no badge for ${domain}; \`assay badge list\` shows all`);
  const named = held.filter(({ badge }) => agent === undefined || badge.credentialSubject.name === agent);
  const chosen = named.length > 0 ? named : held.filter(({ names }) => names.includes(agent ?? ''));
  if (chosen.length === 0) {
    const known = distinct(held.map(({ badge }) => quote(badge.credentialSubject.name)));
    throw new UsageError(`${domain} has no badge for ${quote(agent)}; it has one for ${known.join(', ')}`);
  }
  for (const record of chosen) practice.revoke(record, { reason: reason?.trim(), byHand: true }, records);
  return chosen.map((record) => nameOf(record, ledger));
}
