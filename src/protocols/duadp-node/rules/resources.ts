import { parseIsoTime } from '../../../base/formats.js';
import { quote } from '../../../base/secrets.js';
import { member, textAt } from '../../../base/values.js';
import type { PredicateContext, Ruling } from '../../../engine/facts.js';
import { fault, type Problem } from '../../../model/problems.js';
import type { Fetched } from '../../../observe/fetch.js';
import { KINDS, type ListName } from '../node.js';
import { isStatus, problemIn, statusOf } from '../replies.js';
import { gaidsOf, isSigned, parseGaid, statusIn } from '../resources.js';
import { signedPart } from '../signing-input.js';

export interface GaidFact {
  gaid: string;
  /** Its domain in normal form, or null. */
  namespace: string | null;
  /** The list that holds the resource, and its name there. */
  list: ListName;
  name?: string;
}

export function gaidNamesResource({ gaid, list, name }: GaidFact): Ruling {
  const parts = parseGaid(gaid);
  if (!parts || name === undefined) return undefined;
  if (parts.type === list && [name, encodeURIComponent(name.toWellFormed())].includes(parts.name)) return null;
  const details = { found: quote(gaid), expected: `agent://<domain>/${list}/${name}` };
  return fault('leads-elsewhere', 'resolving this GAID would not lead to this resource', details);
}

export interface BindingFact {
  /** The fields of the resource's TXT record. */
  record: Record<string, string>;
  resource: unknown;
}

export function recordAgrees({ record, resource }: BindingFact, { now }: PredicateContext): Ruling {
  // A record has no way to spell a custom kind.
  const kind = Object.values(KINDS).find((known) => known === textAt(resource, 'kind'));
  const listed = { kind, did: textAt(resource, 'identity', 'did'), status: statusIn(resource) };
  const differences = Object.entries(listed).flatMap(([key, value]) => {
    if (value === undefined || record[key] === undefined || record[key] === value) return [];
    const details = { found: quote(record[key]), expected: quote(value) };
    return fault('mismatch', `${key}= is ${details.found}, but the resource has ${details.expected}`, details);
  });
  const hasLapsed = (parseIsoTime(record.exp) ?? Number.POSITIVE_INFINITY) <= now;
  return hasLapsed ? [...differences, fault('expired', `the record expired on ${record.exp}`)] : differences;
}

/** A request for a listed resource, by its name or by its GAID. */
export interface LookupFact {
  listed: unknown;
  fetched: Fetched;
}

export function servedByName({ listed, fetched }: LookupFact): Problem | null {
  const served = fetched.document?.value;
  const name = textAt(listed, 'metadata', 'name');
  if (textAt(served, 'metadata', 'name') !== name) {
    const message =
      member(served, 'data') === undefined ? `this is not ${quote(name)}` : 'the resource is wrapped in "data"';
    return problemIn(fetched) ?? fault('other-resource', message);
  }
  const signed = (value: unknown): string => JSON.stringify([signedPart(value), isSigned(value)]);
  // A list may hold several versions of one name. Of the same version, a signed one must not differ by a byte.
  const isSameVersion = member(served, 'metadata', 'version') === member(listed, 'metadata', 'version');
  const isAltered = isSameVersion && isSigned(listed) && signed(served) !== signed(listed);
  return isAltered ? fault('differs-from-list', 'this is not the signed resource that the list holds') : null;
}

export function webFingerAnswers({ listed, fetched }: LookupFact): Problem | null {
  const [gaid] = gaidsOf(listed);
  if (isStatus(fetched, 404)) return fault('not-found', `WebFinger answers 404 for ${quote(gaid)}, which is listed`);
  const subject = textAt(fetched.document?.value, 'subject');
  if (subject === gaid) return null;
  const details = { found: quote(subject), expected: quote(gaid) };
  return problemIn(fetched) ?? fault('other-subject', 'the answer is about something else', details);
}

export interface WithdrawalFact {
  gaid: string;
  isListed: boolean;
  /** The request for it by name, if one was made. */
  fetched?: Fetched;
}

export function noLongerServed({ gaid, isListed, fetched }: WithdrawalFact): Ruling {
  const isServed = gaidsOf(fetched?.document?.value).includes(gaid);
  const where = isListed ? 'listed' : isServed && `served at ${fetched?.url}`;
  if (where) return fault('still-served', `${quote(gaid)} is revoked, but still ${where}`);
  return fetched && statusOf(fetched) === undefined ? fetched.problem : null;
}
