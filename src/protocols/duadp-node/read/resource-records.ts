import { LIMITS } from '../../../base/limits.js';
import { isAtOrUnder, normaliseDomain } from '../../../base/names.js';
import { distinct, textAt } from '../../../base/values.js';
import type { Subject } from '../../../engine/facts.js';
import { questionId } from '../../../model/evidence.js';
import { type Problem, pastLimit, problemOf } from '../../../model/problems.js';
import { joinedTexts } from '../../kit/dns.js';
import type { Collecting } from '../../kit/protocol.js';
import { isMeantAsDuadp, readTxt } from '../announcement.js';
import type { NodeFacts, Subjects } from '../collections.js';
import { KINDS, type ListedResource } from '../node.js';
import { parseGaid } from '../resources.js';

/** Questions in flight at once. A batch with no answer at all ends the asking. */
const BATCH = 50;

/** The name that the resource declares, then those under its GAID's namespace and under the audited domain. */
function namesFor({ subject, type, name, gaid }: ListedResource, domain: string): string[] {
  const usual = [parseGaid(gaid)?.namespace ?? domain, domain].map(
    (under) => `_duadp-${KINDS[type].toLowerCase()}.${name}.${under}`,
  );
  const declared = textAt(subject.value, 'identity', 'dns', 'record') ?? [];
  return distinct([declared, name === undefined ? [] : usual].flat().flatMap((text) => normaliseDomain(text) ?? []));
}

interface Found {
  resource: ListedResource;
  lookup: Subjects<'resourceLookups'>[number];
  records: Subject<Record<string, string>>[];
  bindings: Subjects<'bindings'>;
  /** Why a record within the domain may have been missed. */
  gap?: Problem;
}

async function findRecord(resource: ListedResource, names: string[], { observer, target }: Collecting): Promise<Found> {
  const parent = resource.subject;
  let unseen: Problem | undefined;
  let gap: Problem | undefined;
  for (const name of names) {
    const answer = await observer.lookUp(name, 'TXT');
    const failure = answer.failure && problemOf(answer.failure);
    // How another domain serves and writes its records is not this node's to answer for.
    const isOwn = isAtOrUnder(name, target.host);
    unseen ??= failure;
    gap ??= isOwn ? failure : undefined;
    // A wildcard can put the node's own record at every name.
    const found = joinedTexts(answer)
      .filter(isMeantAsDuadp)
      .map((text) => readTxt(text).fields)
      .filter((fields) => !fields.url || fields.kind || fields.did);
    if (found.length === 0) continue;
    const place = { label: `${name} TXT`, parent, evidence: [questionId(answer.question)] };
    const lookup = { ...place, value: { name, records: found.length } };
    const records = found.map((value) => ({ ...place, parent: lookup, value }));
    const bindings = records.map((at) => ({ ...at, parent: at, value: { record: at.value, resource: parent.value } }));
    return { resource, lookup, records: isOwn ? records : [], bindings, gap };
  }
  const evidence = names.map((name) => questionId({ name, type: 'TXT' }));
  const value = { name: names[0] as string, resource: resource.name, records: 0 };
  const lookup = { label: `${value.name} TXT`, parent, evidence, unseen, value };
  return { resource, lookup, records: [], bindings: [], gap };
}

/** `revoked` holds the resources that DNS says are withdrawn. */
export async function readResourceRecords(
  resources: ListedResource[],
  context: Collecting,
): Promise<{ facts: NodeFacts; revoked: ListedResource[] }> {
  const wanted = resources
    .map((resource) => ({ resource, names: namesFor(resource, context.target.host) }))
    .filter(({ names }) => names.length > 0);
  let questions = 0;
  const afforded = wanted.filter(({ names }) => {
    questions += names.length;
    return questions <= LIMITS.resourceLookups;
  });
  const found: Found[] = [];
  while (found.length < afforded.length) {
    const batch = afforded.slice(found.length, found.length + BATCH);
    const outcomes = await Promise.all(batch.map(({ resource, names }) => findRecord(resource, names, context)));
    found.push(...outcomes);
    if (outcomes.every(({ gap }) => gap)) break;
  }
  const tooMany = afforded.length < wanted.length ? pastLimit('resourceLookups', 'the number of resources') : undefined;
  const gap = found.find((one) => one.gap)?.gap ?? tooMany;
  const revoked = found.filter(({ records }) => records.some(({ value }) => value.status === 'revoked'));
  return {
    revoked: revoked.map(({ resource }) => resource),
    facts: {
      resourceLookups: { subjects: found.map(({ lookup }) => lookup), gap: tooMany },
      resourceRecords: { subjects: found.flatMap(({ records }) => records), gap },
      bindings: { subjects: found.flatMap(({ bindings }) => bindings), gap },
    },
  };
}
