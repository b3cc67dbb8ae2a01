import { isAtOrUnder } from '../../../base/names.js';
import { distinct, listAt, textAt, textsAt } from '../../../base/values.js';
import { isDidWebAtOrUnder } from '../../../crypto/did.js';
import type { Expiry } from '../../../model/report.js';
import { entryDigest } from '../../kit/entries.js';
import type { DeclaredEndpoint, Entry, Shortfall } from '../../kit/protocol.js';
import type { NodeFacts } from '../collections.js';
import { KINDS, type ListedResource } from '../node.js';
import { expiryOf, gaidsOf, isSigned, parseGaid, signedTierOf, statusIn } from '../resources.js';
import type { Verified } from '../rules/signatures.js';

interface TierEvidence {
  domain: string;
  now: number;
  verified?: Verified;
  /** By the node's list of revocations, or by DNS. */
  isRevoked: boolean;
}

/** A resource says how it is invoked under `identity.operational`, or under `spec`. */
function invocationOf(resource: unknown): Partial<Record<'endpoint' | 'protocol' | 'transport', string>> {
  const field = (name: string): string | undefined =>
    textAt(resource, 'identity', 'operational', name) ?? textAt(resource, 'spec', name);
  return { endpoint: field('endpoint'), protocol: field('protocol'), transport: field('transport') };
}

function namesIn(resource: unknown, list: string): string[] {
  return listAt(resource, 'spec', list).flatMap((item) => textAt(item, 'name') ?? []);
}

const lacking = (message: string, ...reportedIn: (keyof NodeFacts)[]): Shortfall => ({ message, reportedIn });

function whyUnproven(resource: unknown, { domain, now, verified, isRevoked }: TierEvidence): Shortfall | undefined {
  if (!verified && !isSigned(resource)) return lacking('it is not signed', 'claims');
  if (!verified) return lacking('its signature was not verified', 'dids', 'verifications');
  if (!isDidWebAtOrUnder(verified.did, domain)) {
    return lacking(`its signer is not a did:web at or under ${domain}`, 'verifications');
  }
  if (!verified.key.mayAssert) {
    return lacking("its signer's document does not allow the key to make assertions", 'verifications');
  }
  if (isRevoked || statusIn(resource) === 'revoked') return lacking('it is revoked', 'served', 'withdrawals');
  return Date.parse(expiryOf(resource) ?? '') <= now ? lacking('it has expired', 'lifecycles') : undefined;
}

function whyNoBadge(resource: unknown, domain: string): string | undefined {
  const isForeign = gaidsOf(resource).some((gaid) => !isAtOrUnder(parseGaid(gaid)?.namespace ?? '', domain));
  if (isForeign) return `its GAID is not in the namespace of ${domain}`;
  const status = statusIn(resource);
  return status === 'draft' || status === 'suspended' ? `its status is ${status}` : undefined;
}

export function entryOf({ subject, type, name, gaid, did }: ListedResource, standing: TierEvidence): Entry[] {
  if (name === undefined) return [];
  const { value } = subject;
  const { endpoint, protocol } = invocationOf(value);
  const unproven = whyUnproven(value, standing);
  const agent: Entry['agent'] = {
    name,
    identity: gaid ?? did ?? name,
    type: (textAt(value, 'kind') ?? KINDS[type]).toLowerCase(),
    description: textAt(value, 'metadata', 'description'),
    endpoint,
    capabilities: distinct([
      ...textsAt(value, 'spec', 'capabilities'),
      ...namesIn(value, 'capabilities'),
      ...textsAt(value, 'metadata', 'tags'),
    ]),
    protocols: protocol ? [protocol] : [],
    status: statusIn(value),
    claimedTier: signedTierOf(value) ? 'org-verified' : 'self-declared',
    provenTier: unproven ? 'self-declared' : 'org-verified',
    entryDigest: entryDigest(value, ['signature', 'content_hash']),
    key: unproven ? undefined : standing.verified?.key.didKey,
    provenUntil: unproven ? undefined : expiryOf(value),
    badgeObstacle: unproven?.message ?? whyNoBadge(value, standing.domain),
  };
  return [{ subject, agent, shortfall: unproven }];
}

/** "https" is how the protocol's own list of transports spells MCP's Streamable HTTP. */
export function endpointsOf({ subject: declaredBy, type }: ListedResource): DeclaredEndpoint[] {
  const { endpoint: url, protocol, transport } = invocationOf(declaredBy.value);
  if (!url || transport === 'stdio' || transport === 'websocket') return [];
  if (protocol === 'a2a') return [{ kind: 'a2a', url, declaredBy }];
  if (protocol !== 'mcp') return [];
  // An agent's `spec.tools` are those that it uses, not those that it offers.
  const tools = type === 'tools' ? namesIn(declaredBy.value, 'tools') : [];
  return [{ kind: 'mcp', url, declaredBy, transport: transport === 'https' ? 'streamable-http' : transport, tools }];
}

export function expiriesOf({ subject, name }: ListedResource): Expiry[] {
  const at = expiryOf(subject.value);
  return at && name !== undefined ? [{ kind: 'resource', subject: name, at }] : [];
}
