import { quote } from '../../base/secrets.js';
import { isObject, type JsonObject, member, textAt } from '../../base/values.js';
import { didOf } from '../../crypto/did.js';
import { decodeBase64 } from '../../crypto/key-formats.js';
import type { Facts, Subject } from '../../engine/facts.js';
import { fault, type Problem } from '../../model/problems.js';
import type { Observer } from '../../observe/observer.js';
import { subjectAt } from '../kit/documents.js';
import type { Collecting } from '../kit/protocol.js';
import { answeringQueries, type List, NONSENSE_SEARCH } from './lists.js';
import { unreadable } from './paging.js';
import { probeSubject, problemIn } from './replies.js';
import { resolveAll } from './resolver.js';
import { verifiedBy } from './signatures.js';
import { omit, signedPart } from './signing-input.js';
import { type Page, readPage } from './walk.js';

export const FEDERATED_LIMIT = 2;

/** Signatures that are looked into, of a node that ignores the limit. */
const MOST_SIGNATURES = 10;

const OSSA_MEMBERS = ['apiVersion', 'kind', 'metadata', 'identity', 'spec', 'signature', 'content_hash'];

/** Undefined for a page that is not full, which shows nothing. */
export function limitProblem(count: number): Problem | null | undefined {
  if (count <= FEDERATED_LIMIT) return count === FEDERATED_LIMIT ? null : undefined;
  const details = { found: `${count} items`, expected: `at most ${FEDERATED_LIMIT}` };
  return fault('over-limit', `a federated search with limit=${FEDERATED_LIMIT} gives ${count} items`, details);
}

/** What a signed resource lost on its way through the node. */
export function relayProblem(original: JsonObject, relayed: JsonObject): Problem | null {
  const only = (resource: JsonObject, name: string): string | undefined => signedPart({ held: resource[name] });
  const changed = Object.keys({ ...original, ...relayed }).filter(
    (name) => !['signature', 'content_hash'].includes(name) && only(original, name) !== only(relayed, name),
  );
  if (member(relayed, 'signature', 'value') !== member(original, 'signature', 'value')) changed.push('signature');
  if (changed.length === 0) return null;
  const what = `the signed resource ${quote(member(original, 'metadata', 'name'))}`;
  const verb = changed.some((name) => Object.hasOwn(original, name)) ? 'changes' : 'adds';
  return fault(
    'altered-by-node',
    `the node ${verb} ${changed.map(quote).join(', ')} in ${what}, which breaks its signature`,
  );
}

/** The node's own copy, or else the form in which the signature verifies. If none does, the fault may be a peer's. */
async function originalOf(item: JsonObject, list: List, observer: Observer): Promise<JsonObject | undefined> {
  const value = member(item, 'signature', 'value');
  const own = list.resources.find(({ subject }) => member(subject.value, 'signature', 'value') === value);
  if (own) return own.subject.value as JsonObject;
  const did = didOf(textAt(item, 'signature', 'signer') ?? textAt(item, 'identity', 'did') ?? '');
  const signer = (await resolveAll([did], observer)).get(did);
  const extras = Object.keys(item).filter((name) => !OSSA_MEMBERS.includes(name));
  const marks = extras.filter((name) => name.startsWith('_'));
  const forms = [item, omit(item, ...marks), omit(item, ...extras), omit(item, ...extras.slice(-1))];
  return forms.find((form) => verifiedBy(form, decodeBase64(value) ?? Buffer.alloc(0), signer));
}

async function relayedSubjects({ envelope, items = [] }: Page, list: List, observer: Observer): Promise<Subject[]> {
  const signed = items.flatMap((item, index) =>
    isObject(item) && textAt(item, 'signature', 'value') ? { item, index } : [],
  );
  const subjects: Subject[] = [];
  for (const { item, index } of signed.slice(0, MOST_SIGNATURES)) {
    const original = await originalOf(item, list, observer);
    const stages = { intact: original && relayProblem(original, item) };
    subjects.push({ ...subjectAt(envelope as Subject, 'data', index), value: { stages } });
  }
  return subjects;
}

/** Each search makes the node call its peers, so one asks for what none of them has, and the other for very little. */
export async function examineFederatedSearch(lists: List[], { observer, run }: Collecting): Promise<Facts> {
  const [list] = answeringQueries(lists);
  if (!list || !run.optIns.includes('queries')) return {};
  const empty = await readPage(list.endpoint, { search: NONSENSE_SEARCH, federated: 'true' }, observer);
  const federatedSearches = { subjects: [empty.envelope ?? { ...empty.reply, unseen: problemIn(empty.fetched) }] };
  if (!empty.items) return { federatedSearches };
  const page = await readPage(list.endpoint, { federated: 'true', limit: FEDERATED_LIMIT }, observer);
  const limited = page.items ? limitProblem(page.items.length) : unreadable(page);
  const subjects = [
    probeSubject(page.fetched, list.endpoint.subject, { stages: { limited } }),
    ...(await relayedSubjects(page, list, observer)),
  ];
  return { federatedSearches, mergedPages: { subjects } };
}
