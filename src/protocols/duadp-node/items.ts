import { quote } from '../../base/secrets.js';
import { isObject, member, textAt } from '../../base/values.js';
import type { Facts, Subject } from '../../engine/facts.js';
import { fault, type Problem } from '../../model/problems.js';
import type { Fetched } from '../../observe/fetch.js';
import type { Observer } from '../../observe/observer.js';
import { contentOf } from '../kit/documents.js';
import { mergeFacts } from '../kit/facts.js';
import { errorSubjects } from './errors.js';
import type { List, Resource } from './lists.js';
import { itemUrl, probeSubject, problemIn, replySubject, statusProblem, withQuery } from './replies.js';
import { isSigned, signedTierOf } from './resources.js';
import { askInTurn, sampleOf } from './sample.js';
import { signedPart } from './signing-input.js';

export const UNKNOWN_NAME = 'no-such-name';

function differenceFrom({ subject, name }: Resource, served: unknown): Problem | undefined {
  if (textAt(served, 'metadata', 'name') !== name) {
    const isWrapped = member(served, 'data') !== undefined;
    return fault('other-resource', isWrapped ? 'the resource is wrapped in "data"' : `this is not ${quote(name)}`);
  }
  const signed = (value: unknown): string => JSON.stringify([signedPart(value), isSigned(value)]);
  // A list may hold several versions of one name. Of the same version, a signed one must not differ by a byte.
  const isSameVersion = member(served, 'metadata', 'version') === member(subject.value, 'metadata', 'version');
  const isAltered = isSameVersion && isSigned(subject.value) && signed(served) !== signed(subject.value);
  return isAltered ? fault('differs-from-list', 'this is not the signed resource that the list holds') : undefined;
}

/** Replies that gave JSON, for the rules on every response, and on every resource that is served. */
export function servedFacts(fetched: Fetched, parent: Subject): Facts {
  const reply = replySubject(fetched, parent);
  const content = contentOf(reply, fetched);
  return content ? { responses: { subjects: [reply] }, served: { subjects: [content] } } : {};
}

export interface ExaminedItems {
  facts: Facts;
  /** What was served by name with another signature, tier or signed content than the list has. */
  variants: Resource[];
}

function variantOf(resource: Resource, fetched: Fetched): Resource[] {
  const reply = replySubject(fetched, resource.subject);
  const subject = contentOf(reply, fetched);
  if (!subject || !isObject(subject.value) || textAt(subject.value, 'metadata', 'name') !== resource.name) return [];
  const claim = (value: unknown): string =>
    JSON.stringify([signedTierOf(value), isSigned(value) && [member(value, 'signature'), signedPart(value)]]);
  if (claim(subject.value) === claim(resource.subject.value)) return [];
  return [{ ...resource, subject, page: { fetched, reply }, did: textAt(subject.value, 'identity', 'did') }];
}

async function examineList(list: List, sample: Resource[], observer: Observer): Promise<ExaminedItems> {
  const { url } = list.endpoint;
  const parent = list.front.envelope as Subject;
  // A `must` rests on the errors, so they come before the sample can use up a rate limit.
  const failures = [await observer.fetchJson(withQuery(url, { limit: 'abc' }))];
  const canBeUnknown = sample.length > 0 && !list.resources.some(({ name }) => name === UNKNOWN_NAME);
  const unknown = canBeUnknown && (await observer.fetchJson(itemUrl(url, UNKNOWN_NAME) as string));
  const asked = await askInTurn(sample, async (resource) => {
    const fetched = await observer.fetchJson(itemUrl(url, resource.name as string) as string);
    return { resource, fetched, problem: problemIn(fetched) ?? differenceFrom(resource, fetched.document?.value) };
  });
  const items = asked.map(({ resource, fetched, problem }) =>
    probeSubject(fetched, resource.subject, { stages: { found: problem ?? null } }),
  );
  const unknownNames: Subject[] = [];
  // Where nothing is found by name, a 404 may be the web server's and not the node's.
  if (unknown && asked.some(({ fetched }) => fetched.document)) {
    unknownNames.push(
      probeSubject(unknown, parent, { stages: { unknown: statusProblem(unknown, 'a name that does not exist', 404) } }),
    );
    failures.push(unknown);
  }
  const facts = mergeFacts([
    {
      items: { subjects: items },
      unknownNames: { subjects: unknownNames },
      errors: { subjects: errorSubjects(failures, parent) },
    },
    ...asked.map(({ resource, fetched }) => servedFacts(fetched, resource.subject)),
  ]);
  return { facts, variants: asked.flatMap(({ resource, fetched }) => variantOf(resource, fetched)) };
}

/** Asks for resources by name, and provokes the errors that a reader can. */
export async function examineItems(lists: List[], observer: Observer): Promise<ExaminedItems> {
  const named = lists.flatMap(({ resources, endpoint }) =>
    resources.filter(({ name }) => name !== undefined && itemUrl(endpoint.url, name)),
  );
  const { sample, gap } = sampleOf(named);
  const parts = lists.map((list) => {
    const own = sample.filter(({ type }) => type === list.type);
    const first = named.find(({ type }) => type === list.type);
    return examineList(list, own.length === 0 && first ? [first] : own, observer);
  });
  const examined = await Promise.all(parts);
  return {
    facts: mergeFacts([...examined.map(({ facts }) => facts), { items: { subjects: [], gap } }]),
    variants: examined.flatMap(({ variants }) => variants),
  };
}
