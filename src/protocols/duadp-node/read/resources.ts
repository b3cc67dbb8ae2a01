import { isObject, member, remember, textAt } from '../../../base/values.js';
import type { Subject } from '../../../engine/facts.js';
import { derivedFrom, subjectAt } from '../../kit/documents.js';
import type { NodeFacts, Subjects } from '../collections.js';
import type { ListedResource } from '../node.js';
import { expiryOf, GAID_PATHS, parseGaid, signedTierOf, statusIn } from '../resources.js';

/** The place of a member, with a fact about it for its value. */
export function factAt<T>(holder: Subject, path: readonly (string | number)[], value: T): Subject<T> {
  return { ...subjectAt(holder, ...path), value };
}

function gaidSubjects({ subject, type, name }: ListedResource): Subjects<'gaids'> {
  const written = new Map(GAID_PATHS.map((path) => [textAt(subject.value, ...path), path]));
  return [...written].flatMap(([gaid, path]) =>
    gaid === undefined
      ? []
      : factAt(subject, path, { gaid, namespace: parseGaid(gaid)?.namespace ?? null, list: type, name }),
  );
}

function accountSubjects(resources: ListedResource[]): Subjects<'accounts'> {
  const holders = new Map<string, Set<string | undefined>>();
  const accounts = resources.flatMap(({ subject, type, name }) => {
    const id = type === 'agents' ? textAt(subject.value, 'identity', 'service_account', 'id') : undefined;
    return id ? [{ subject, name, id, names: remember(holders, id, () => new Set()).add(name) }] : [];
  });
  return accounts.map(({ subject, name, id, names }) => {
    const [first, second] = names;
    const other = (first === name ? second : first) ?? '';
    const autonomous = textAt(subject.value, 'identity', 'compliance', 'safety', 'max_autonomy_level') === 'autonomous';
    return factAt(subject, ['identity', 'service_account', 'id'], { id, autonomous, holders: names.size, other });
  });
}

export function claimOf({ subject, type, name }: ListedResource): Subjects<'claims'>[number] {
  return derivedFrom(subject, {
    name,
    list: type,
    kind: textAt(subject.value, 'kind'),
    tier: textAt(subject.value, 'metadata', 'trust_tier'),
    reputedTier: textAt(subject.value, 'identity', 'reputation', 'trust_tier'),
    signedTier: signedTierOf(subject.value),
    resource: subject.value,
  });
}

/** What follows from the listed resources with no further request. */
export function resourceFacts(resources: ListedResource[]): NodeFacts {
  const identified = resources.filter(({ subject }) => isObject(member(subject.value, 'identity')));
  const lifecycles = identified.map(({ subject }) => {
    const successor = member(subject.value, 'identity', 'lifecycle', 'successor') ?? undefined;
    const value = { status: statusIn(subject.value), expires: expiryOf(subject.value), successor };
    return factAt(subject, ['identity', 'lifecycle'], value);
  });
  return {
    served: { subjects: resources.map(({ subject }) => subject) },
    claims: { subjects: resources.map(claimOf) },
    gaids: { subjects: resources.flatMap(gaidSubjects) },
    identities: { subjects: identified.map(({ subject }) => subjectAt(subject, 'identity')) },
    lifecycles: { subjects: lifecycles },
    accounts: { subjects: accountSubjects(resources) },
  };
}
