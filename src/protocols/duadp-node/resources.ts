import { parseIsoTime } from '../../base/formats.js';
import { quote } from '../../base/secrets.js';
import { formatTime } from '../../base/time.js';
import { isObject, member, remember, textAt } from '../../base/values.js';
import type { Collection, Facts, Subject } from '../../engine/facts.js';
import { fault, type Problem } from '../../model/problems.js';
import { derivedFrom, subjectAt } from '../kit/documents.js';
import { GAID_PATHS, parseGaid } from './gaid.js';
import type { Resource } from './lists.js';
import { KINDS } from './manifest.js';

const SIGNED_TIERS = ['signed', 'verified-signature'];

export function tiersOf(resource: unknown): string[] {
  const claims = [textAt(resource, 'metadata', 'trust_tier'), textAt(resource, 'identity', 'reputation', 'trust_tier')];
  return claims.flatMap((tier) => tier ?? []);
}

export function signedTierOf(resource: unknown): string | undefined {
  return tiersOf(resource).find((tier) => SIGNED_TIERS.includes(tier));
}

export function isSigned(resource: unknown): boolean {
  return (member(resource, 'signature') ?? null) !== null;
}

export function statusIn(resource: unknown): string | undefined {
  return textAt(resource, 'identity', 'lifecycle', 'status');
}

export function expiryOf(resource: unknown): string | undefined {
  const time = parseIsoTime(member(resource, 'identity', 'lifecycle', 'expires'));
  return time === undefined ? undefined : formatTime(time);
}

/** The place of a member, with a fact about it for its value. */
function factAt(holder: Subject, path: readonly string[], value: unknown): Subject {
  return { ...subjectAt(holder, ...path), value };
}

function gaidSubjects({ subject, type, name }: Resource): Subject[] {
  const written = new Map(GAID_PATHS.map((path) => [textAt(subject.value, ...path), path]));
  return [...written].flatMap(([gaid, path]) => {
    if (gaid === undefined) return [];
    const parts = parseGaid(gaid);
    const details = { found: quote(gaid), expected: `agent://<domain>/${type}/${name ?? '<name>'}` };
    const form = parts ? null : fault('not-three-parts', `${quote(gaid)} is not a GAID of three parts`, details);
    const isOwn = parts?.type === type && [name, encodeURIComponent(name?.toWellFormed() ?? '')].includes(parts.name);
    const misleading = fault('leads-elsewhere', 'resolving this GAID would not lead to this resource', details);
    const resolves = parts && name !== undefined ? (isOwn ? null : misleading) : undefined;
    return factAt(subject, path, { gaid, stages: { form, resolves } });
  });
}

function kindProblem({ subject, type }: Resource): Problem | null {
  const kind = textAt(subject.value, 'kind');
  if (kind === KINDS[type] || !Object.values<unknown>(KINDS).includes(kind)) return null;
  return fault('wrong-list', `a resource of kind ${kind} is among the ${type}`, {
    pointer: '/kind',
    expected: quote(KINDS[type]),
  });
}

function tierProblem({ value }: Subject): Problem | null | undefined {
  const tier = signedTierOf(value);
  if (!tier) return undefined;
  const message = `${quote(member(value, 'metadata', 'name'))} claims the tier "${tier}", but has no signature`;
  return isSigned(value) ? null : fault('signature-missing', message, { pointer: '/metadata/trust_tier' });
}

/** Each agent's service account, with whether an agent of another name has it too. */
function accountSubjects(resources: Resource[]): Subject[] {
  const holders = new Map<string, Set<string | undefined>>();
  const accounts = resources.flatMap(({ subject, type, name }) => {
    const id = type === 'agents' ? textAt(subject.value, 'identity', 'service_account', 'id') : undefined;
    return id ? [{ subject, name, id, names: remember(holders, id, () => new Set()).add(name) }] : [];
  });
  return accounts.map(({ subject, name, id, names }) => {
    const [first, second] = names;
    const message = `${quote(id)} is also the account of ${quote(first === name ? second : first)}`;
    const dedicated = names.size > 1 ? fault('shared-account', message) : null;
    const level = textAt(subject.value, 'identity', 'compliance', 'safety', 'max_autonomy_level');
    const value = { id, autonomous: level === 'autonomous', stages: { dedicated } };
    return factAt(subject, ['identity', 'service_account', 'id'], value);
  });
}

export function claimsOf(resources: Resource[]): Collection {
  const subjects = resources.map((resource) => {
    const { subject } = resource;
    return derivedFrom(subject, {
      tier: textAt(subject.value, 'metadata', 'trust_tier'),
      reputedTier: textAt(subject.value, 'identity', 'reputation', 'trust_tier'),
      stages: { kind: kindProblem(resource), signed: tierProblem(subject) },
    });
  });
  return { subjects };
}

/** What follows from the listed resources with no further request. */
export function resourceFacts(resources: Resource[]): Facts {
  const identified = resources.filter(({ subject }) => isObject(member(subject.value, 'identity')));
  const lifecycles = identified.map(({ subject }) => {
    const successor = member(subject.value, 'identity', 'lifecycle', 'successor') ?? undefined;
    const value = { status: statusIn(subject.value), expires: expiryOf(subject.value), successor };
    return factAt(subject, ['identity', 'lifecycle'], value);
  });
  return {
    served: { subjects: resources.map(({ subject }) => subject) },
    claims: claimsOf(resources),
    gaids: { subjects: resources.flatMap(gaidSubjects) },
    identities: { subjects: identified.map(({ subject }) => subjectAt(subject, 'identity')) },
    lifecycles: { subjects: lifecycles },
    accounts: { subjects: accountSubjects(resources) },
  };
}
