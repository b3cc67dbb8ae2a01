import { quote } from '../../../base/secrets.js';
import { DAY, formatTime, parseTime } from '../../../base/time.js';
import { member, plural, remember } from '../../../base/values.js';
import type { Predicate, Staged, Subject } from '../../../engine/facts.js';
import { fault } from '../../../model/problems.js';
import type { CertificateFact } from '../certificates.js';

/** A `field` option may go on into the value, as in "metadata/name". */
function fieldOf(value: unknown, field: string): unknown {
  return member(value, ...field.split('/'));
}

const stage: Predicate<Staged, { stage: string }> = {
  about: 'The subject got through the named stage. One that did not reach it is not examined.',
  options: { stage: 'stage' },
  test: ({ stages }, options) => stages[options.stage],
};

/** The first subject with each text, by parent. */
type Holders = Map<Subject | undefined, Map<unknown, Subject>>;

const unique: Predicate<unknown, { field: string }> = {
  about: 'No earlier subject with the same parent has the same text in the field.',
  options: { field: 'field' },
  test(value, { field }, { subject, memory }) {
    const text = fieldOf(value, field);
    if (typeof text !== 'string') return undefined;
    const siblings = remember(memory as Holders, subject.parent, () => new Map<unknown, Subject>());
    const first = remember(siblings, text, () => subject);
    if (first === subject) return null;
    const message = `${quote(text)} is already the ${quote(field)} of ${first.source?.pointer || first.label}`;
    return fault('duplicate', message, { pointer: `/${field}`, found: quote(text) });
  },
};

const same: Predicate<unknown, { field: string; as: string }> = {
  about: 'The field equals another. A subject that lacks either is not examined.',
  options: { field: 'field', as: 'field' },
  test(value, options) {
    const [found, expected] = [options.field, options.as].map((field) => fieldOf(value, field));
    if (found === undefined || expected === undefined) return undefined;
    if (JSON.stringify(found) === JSON.stringify(expected)) return null;
    const details = { found: quote(found), expected: quote(expected) };
    return fault('mismatch', `${details.found} is not ${details.expected}`, details);
  },
};

type Wholes = Map<unknown[], { known: Set<unknown>; shown: string }>;

const subset: Predicate<unknown, { field: string; of: string }> = {
  about: 'Every item of the field is in another. A subject that lacks either is not examined.',
  options: { field: 'field', of: 'field' },
  test(value, options, { memory }) {
    const [items, whole] = [options.field, options.of].map((field) => fieldOf(value, field));
    if (!Array.isArray(items) || !Array.isArray(whole)) return undefined;
    // Thousands of subjects may share one long list.
    const { known, shown } = remember(memory as Wholes, whole, () => ({ known: new Set(whole), shown: quote(whole) }));
    const strays = items.filter((item) => !known.has(item));
    if (strays.length === 0) return null;
    const details = { found: quote(strays), expected: `only items of ${shown}` };
    return fault('not-a-subset', `${details.found} of the ${options.field} are not among the ${options.of}`, details);
  },
};

const notExpired: Predicate<unknown, { field: string; days?: number }> = {
  about: 'The RFC 3339 time in the field is still ahead, by more than `days` if that is given.',
  options: { field: 'field', days: 'number?' },
  test(value, { field, days = 0 }, { now }) {
    const end = parseTime(fieldOf(value, field));
    if (end === undefined) return undefined;
    const details = { pointer: `/${field}`, found: formatTime(end) };
    if (end <= now) return fault('expired', `it expired on ${formatTime(end)}`, details);
    if (end - now > days * DAY) return null;
    const left = plural(Math.floor((end - now) / DAY), 'day');
    return fault('expires-soon', `it expires in ${left}`, { ...details, expected: `more than ${days} days ahead` });
  },
};

/** ACME clients renew with a third of the lifetime left. At half of that, renewal has probably failed. */
const OVERDUE_SHARE = 1 / 6;

const renewalNotOverdue: Predicate<CertificateFact, { days: number }> = {
  about: 'A certificate has more than `days` left or, if it is short-lived, more than a sixth of its lifetime.',
  reads: ['notBefore', 'notAfter'],
  options: { days: 'number' },
  test({ notBefore, notAfter }, { days }, { now }) {
    const end = Date.parse(notAfter);
    if (end <= now) return fault('expired', `it expired on ${notAfter}`, { found: notAfter });
    if (end - now > Math.min(days * DAY, (end - Date.parse(notBefore)) * OVERDUE_SHARE)) return null;
    return fault('expires-soon', `it expires in ${plural(Math.floor((end - now) / DAY), 'day')}`, { found: notAfter });
  },
};

/** What every profile's suite may name. */
export const COMMON_PREDICATES: Record<string, Predicate> = {
  stage,
  unique,
  same,
  subset,
  'not-expired': notExpired,
  'renewal-not-overdue': renewalNotOverdue,
};
