import { isAtOrUnder } from '../../../base/names.js';
import { isObject, member, textAt } from '../../../base/values.js';
import type { Subject } from '../../../engine/facts.js';
import { looksLikeHtml } from '../../../model/document.js';
import type { Fetched } from '../../../observe/fetch.js';
import type { Observer } from '../../../observe/observer.js';
import { contentOf, derivedFrom } from '../../kit/documents.js';
import { mergeFacts } from '../../kit/facts.js';
import type { Collecting } from '../../kit/protocol.js';
import type { NodeFacts, Subjects } from '../collections.js';
import { answeringQueries, type List, type ListedResource } from '../node.js';
import type { NodeReading } from '../read/node.js';
import type { DidResolver } from '../read/resolver.js';
import { claimOf } from '../read/resources.js';
import { verifySignatures } from '../read/signatures.js';
import { bodyOf, itemUrl, probeSubject, replySubject, statusOf, statusSubject, withQuery } from '../replies.js';
import { gaidsOf, isSigned, parseGaid, signedTierOf, signerOf } from '../resources.js';
import { servedByName } from '../rules/resources.js';
import { askInTurn, sampleOf } from '../sample.js';
import { signedPart } from '../signing-input.js';

export const UNKNOWN_NAME = 'no-such-name';

/** Replies that gave JSON, for the rules on every response, and on every resource that is served. */
function servedFacts(fetched: Fetched, parent: Subject): NodeFacts {
  const reply = replySubject(fetched, parent);
  const content = contentOf(reply);
  return content ? { responses: { subjects: [reply] }, served: { subjects: [content] } } : {};
}

/** Of requests that were meant to fail, one that did. */
function errorOf(fetched: Fetched, parent: Subject): Subjects<'errors'> {
  if ((statusOf(fetched) ?? 400) < 400) return [];
  const body = bodyOf(fetched);
  const isHtml = looksLikeHtml(fetched.response?.body.toString('utf8', 0, 500) ?? '');
  const content = isHtml ? 'HTML' : isObject(body) ? 'a JSON object' : 'other text';
  return [statusSubject(fetched, parent, { body, content, mediaType: fetched.mediaType ?? '' })];
}

/** What is served by name with another signature, tier or signed content than the list has. */
function variantOf(resource: ListedResource, fetched: Fetched): ListedResource[] {
  const reply = replySubject(fetched, resource.subject);
  const subject = contentOf(reply);
  if (!subject || !isObject(subject.value) || textAt(subject.value, 'metadata', 'name') !== resource.name) return [];
  const claim = (value: unknown): string =>
    JSON.stringify([signedTierOf(value), isSigned(value) && [member(value, 'signature'), signedPart(value)]]);
  if (claim(subject.value) === claim(resource.subject.value)) return [];
  return [{ ...resource, subject, page: { fetched, reply }, did: textAt(subject.value, 'identity', 'did') }];
}

/** A GAID resolves to the copy that is served by name, so its claims have to hold as the listed one's do. */
async function variantFacts(variants: ListedResource[], resolveDids: DidResolver): Promise<NodeFacts> {
  const dids = variants.flatMap(({ subject, did }) => {
    const signer = signerOf(subject.value);
    return signer ? [signer, did ?? signer] : [];
  });
  const { facts } = verifySignatures(variants, await resolveDids(dids));
  return { ...facts, claims: { subjects: variants.map(claimOf) } };
}

async function probeList(
  list: List,
  sample: ListedResource[],
  observer: Observer,
): Promise<{ facts: NodeFacts; variants: ListedResource[] }> {
  const { url } = list.endpoint;
  const parent = list.front.envelope as Subject;
  // A `must` rests on the errors, so they come before the sample can use up a rate limit.
  const badLimit = await observer.fetchJson(withQuery(url, { limit: 'abc' }));
  const canBeUnknown = sample.length > 0 && !list.resources.some(({ name }) => name === UNKNOWN_NAME);
  const unknown = canBeUnknown && (await observer.fetchJson(itemUrl(url, UNKNOWN_NAME) as string));
  const asked = await askInTurn(sample, async (resource) => {
    const fetched = await observer.fetchJson(itemUrl(url, resource.name as string) as string);
    const item = probeSubject(fetched, resource.subject, { listed: resource.subject.value, fetched });
    return { resource, fetched, item, problem: servedByName(item.value) };
  });
  // Where nothing is found by name, a 404 may be the web server's and not the node's.
  const unknowns = unknown && asked.some(({ fetched }) => fetched.document) ? [unknown] : [];
  const facts = mergeFacts<NodeFacts>([
    {
      items: { subjects: asked.map(({ item }) => item) },
      unknownNames: { subjects: unknowns.map((fetched) => statusSubject(fetched, parent, {})) },
      errors: { subjects: [badLimit, ...unknowns].flatMap((fetched) => errorOf(fetched, parent)) },
    },
    ...asked.map(({ resource, fetched }) => servedFacts(fetched, resource.subject)),
  ]);
  return { facts, variants: asked.flatMap(({ resource, fetched }) => variantOf(resource, fetched)) };
}

/** Asks for resources by name, and provokes the errors that a reader can. */
export async function probeItems(reading: NodeReading, observer: Observer): Promise<NodeFacts> {
  const lists = answeringQueries(reading.lists);
  const named = lists.flatMap(({ resources, endpoint }) =>
    resources.filter(({ name }) => name !== undefined && itemUrl(endpoint.url, name)),
  );
  const { sample, gap } = sampleOf(named);
  const parts = lists.map((list) => {
    const own = sample.filter(({ type }) => type === list.type);
    const first = named.find(({ type }) => type === list.type);
    return probeList(list, own.length === 0 && first ? [first] : own, observer);
  });
  const probed = await Promise.all(parts);
  const variants = probed.flatMap((part) => part.variants);
  const ofVariants = await variantFacts(variants, reading.resolveDids);
  return mergeFacts([...probed.map(({ facts }) => facts), { items: { subjects: [], gap } }, ofVariants]);
}

/** Where the node would serve a GAID of its own by name. */
function placeOf(gaid: string, lists: List[], domain: string): string | undefined {
  const parts = parseGaid(gaid);
  const list = lists.find(({ type, isStatic }) => type === parts?.type && !isStatic);
  return parts && list && isAtOrUnder(parts.namespace, domain) ? itemUrl(list.endpoint.url, parts.name) : undefined;
}

/** Looks for each revoked GAID in the node's lists, and by name. */
export async function probeWithdrawals(reading: NodeReading, { observer, target }: Collecting): Promise<NodeFacts> {
  const { lists, resources, revocations } = reading;
  const listed = new Set(resources.flatMap(({ subject }) => gaidsOf(subject.value)));
  const revoked = revocations.gaids.map((one) => ({ ...one, url: placeOf(one.gaid, lists, target.host) }));
  const { sample, gap } = sampleOf(revoked.filter(({ gaid, url }) => url && !listed.has(gaid)));
  const asking = sample.map(async ({ subject, url = '' }) => [subject, await observer.fetchJson(url)] as const);
  const replies = new Map(await Promise.all(asking));
  const subjects = revoked.map(({ subject, gaid }) =>
    derivedFrom(subject, { gaid, isListed: listed.has(gaid), fetched: replies.get(subject) }),
  );
  return mergeFacts([
    { withdrawals: { subjects, gap: revocations.gap ?? gap } },
    ...[...replies].map(([subject, fetched]) => servedFacts(fetched, lists[0]?.front.envelope ?? subject)),
  ]);
}
