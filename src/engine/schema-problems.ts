import type { ErrorObject } from 'ajv';
import { FORMATS } from '../base/formats.js';
import { quote } from '../base/secrets.js';
import { isObject, member, pointerTo, remember, stepsOf, textAt } from '../base/values.js';
import { fault, type Problem } from '../model/problems.js';
import type { Reason } from '../model/reasons.js';

const TYPE_NAMES: Record<string, string> = {
  string: 'a string',
  number: 'a number',
  integer: 'an integer',
  boolean: 'true or false',
  array: 'an array',
  object: 'an object',
  null: 'null',
};

const REASONS: Record<string, Reason> = {
  type: 'wrong-type',
  enum: 'wrong-value',
  const: 'wrong-value',
  pattern: 'bad-format',
  format: 'bad-format',
  anyOf: 'no-allowed-form',
  oneOf: 'no-allowed-form',
  not: 'not-allowed',
  'false schema': 'not-allowed',
  uniqueItems: 'duplicate',
};

/** What a schema asks for, in words. Its `description` says it best. */
function expectation(schema: unknown): string | undefined {
  if (!isObject(schema)) return undefined;
  if (typeof schema.description === 'string') return schema.description;
  if (Array.isArray(schema.enum)) return `one of ${schema.enum.map((value) => quote(value)).join(', ')}`;
  if ('const' in schema) return quote(schema.const);
  if (typeof schema.format === 'string') return FORMATS[schema.format]?.expected ?? `in the format ${schema.format}`;
  if (typeof schema.pattern === 'string') return `text that matches ${schema.pattern}`;
  if (schema.type === 'array' && textAt(schema, 'items', 'type') === 'string') return 'an array of strings';
  const types = [schema.type ?? []].flat().map((type) => TYPE_NAMES[String(type)]);
  return types.length > 0 ? types.join(' or ') : undefined;
}

function nameOf(pointer: string): string {
  const [last, before] = stepsOf(pointer).reverse();
  if (last === undefined) return 'the value';
  return /^\d+$/.test(last) ? `item ${last}${before === undefined ? '' : ` of ${quote(before)}`}` : quote(last);
}

/** The member that was probably meant: the same letters in another case or with other separators. */
function misspelling(wanted: string, data: unknown): string | undefined {
  const letters = (name: string): string => name.toLowerCase().replace(/[^a-z0-9]|s$/g, '');
  return Object.keys(data ?? {}).find((name) => name !== wanted && letters(name) === letters(wanted));
}

/** Shows what was served instead, such as an API's error or the right object inside a wrapper. */
function membersOf(data: unknown): string {
  const names = Object.keys(data ?? {});
  if (names.length === 0) return 'no members at all';
  const list = quote(names).replace(/^\[|\]$/g, '');
  return `only ${list.replaceAll('","', '", "')}`;
}

/** A value of the wrong type that would be right without its quotes. */
function quotingSlip(data: unknown): string {
  if (typeof data !== 'string') return '';
  if (/^\s*(?:\{\s*"|\[\s*[{"])/.test(data)) return ': it is JSON inside a string, so it was encoded twice';
  return /^(?:-?\d+(?:\.\d+)?|true|false)$/.test(data) ? ': it is in quotes' : '';
}

/** A member that is missing, or not allowed, has a place of its own. */
function pointerOf({ keyword, instancePath, params }: ErrorObject): string {
  if (keyword === 'required') return instancePath + pointerTo(params.missingProperty);
  return keyword === 'additionalProperties' ? instancePath + pointerTo(params.additionalProperty) : instancePath;
}

function describe(error: ErrorObject): Problem {
  const { keyword, instancePath, params, parentSchema, data, message } = error;
  const pointer = pointerOf(error);
  if (keyword === 'required') {
    const name = String(params.missingProperty);
    const near = misspelling(name, data);
    return fault('missing', `${quote(name)} is missing${near ? ` (there is ${quote(near)})` : ''}`, {
      pointer,
      found: instancePath === '' && !parentSchema?.message ? membersOf(data) : undefined,
      expected: expectation(member(parentSchema, 'properties', name)),
    });
  }
  if (keyword === 'additionalProperties') {
    const name = String(params.additionalProperty);
    return fault('not-allowed', `${quote(name)} is not allowed here`, { pointer });
  }
  const isBound = /^(?:min|max|exclusive)/.test(keyword);
  const expected =
    isBound || keyword === 'uniqueItems' ? textAt(parentSchema, 'description') : expectation(parentSchema);
  const plain = keyword === 'uniqueItems' ? 'repeats an item' : message;
  return fault(
    REASONS[keyword] ?? (isBound ? 'out-of-range' : 'invalid'),
    `${nameOf(instancePath)} ${expected ? `is not ${expected}` : plain}${keyword === 'type' ? quotingSlip(data) : ''}`,
    { pointer, found: quote(data), expected },
  );
}

function inItsOwnWords(error: ErrorObject): Problem {
  const problem = describe(error);
  const [reason = problem.reason, wording] = ['reason', 'message'].map((name) => textAt(error.parentSchema, name));
  return { ...problem, reason: reason as Reason, wording };
}

/** Stands for a problem that will only be counted. */
const UNWORDED = fault('invalid', 'the value breaks its schema');

/**
 * One problem for each faulty value: the branches of an `anyOf`, and a second complaint about one value, are noise.
 * Only the first `room` are put into words, which costs far more than finding them.
 */
export function schemaProblems(errors: ErrorObject[], room = Number.POSITIVE_INFINITY): Problem[] {
  const byValue = new Map<string, ErrorObject>();
  for (const error of errors) {
    if (error.keyword === 'if' || /\/(?:(?:anyOf|oneOf)\/\d+|contains)\//.test(error.schemaPath)) continue;
    remember(byValue, pointerOf(error), () => error);
  }
  // A document that the schema refused must never come out clean.
  const faults = byValue.size > 0 ? [...byValue.values()] : errors.slice(0, 1);
  return faults.map((error, index) => (index < room ? inItsOwnWords(error) : UNWORDED));
}
