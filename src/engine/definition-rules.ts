import { messageOf } from '../base/errors.js';
import { isObject, listAt, member } from '../base/values.js';
import type { CheckDefinition } from '../model/check.js';
import type { CollectionSpec, Vocabulary } from './facts.js';
import { validatorFor } from './validators.js';
import type { Path } from './yaml-file.js';

export type Refuse = (path: Path, cause: string) => never;

const ANNOTATIONS = ['title', 'description', '$comment', '$schema', 'examples', 'default', 'reason', 'message'];

function unknown(kind: string, name: string, known: readonly string[] = []): string {
  return `no ${kind} is named "${name}"; ${known.length > 0 ? `there are: ${known.join(', ')}` : 'there is none'}`;
}

function requireSoundSchema(
  key: 'schema' | 'when',
  schema: Record<string, unknown>,
  spec: CollectionSpec,
  compile: boolean,
  refuse: Refuse,
): void {
  if (Object.keys(schema).every((keyword) => ANNOTATIONS.includes(keyword))) {
    refuse([key], 'the schema asks for nothing, so the check could never fail');
  }
  const named = [...listAt(schema, 'required'), ...Object.keys(isObject(schema.properties) ? schema.properties : {})];
  const stray = spec.published ? undefined : named.find((field) => !spec.fields?.includes(String(field)));
  if (stray !== undefined) refuse([key], unknown('field', String(stray), spec.fields));
  if (schema.$async) refuse([key], 'a schema cannot be $async');
  try {
    if (compile) validatorFor(schema);
  } catch (error) {
    refuse([key], `the schema is not valid: ${messageOf(error)}`);
  }
}

function requireSoundPredicate(
  check: CheckDefinition,
  vocabulary: Vocabulary,
  spec: CollectionSpec,
  refuse: Refuse,
): void {
  const name = check.predicate ?? '';
  if (member(spec.rules, name) && Object.keys(check.options ?? {}).length === 0) return;
  const predicate = Object.hasOwn(vocabulary.predicates, name) ? vocabulary.predicates[name] : undefined;
  if (!predicate)
    refuse(['predicate'], unknown('predicate', name, Object.keys({ ...spec.rules, ...vocabulary.predicates })));
  const lacking = predicate.reads?.find((field) => !spec.fields?.includes(field));
  if (lacking) refuse(['predicate'], `${name} reads "${lacking}", which "${check.each}" does not have`);

  const wanted = predicate.options ?? {};
  const stray = Object.keys(check.options ?? {}).find((option) => !Object.hasOwn(wanted, option));
  if (stray) refuse(['options', stray], unknown('option', stray, Object.keys(wanted)));
  for (const [option, declared] of Object.entries(wanted)) {
    const value = member(check.options, option);
    const kind = declared.replace('?', '');
    if (value === undefined) {
      if (kind === declared) refuse(['predicate'], `${name} needs the option "${option}"`);
      continue;
    }
    if (typeof value !== (kind === 'number' ? 'number' : 'string'))
      refuse(['options', option], `"${option}" takes a ${kind}`);
    const known = { field: spec.fields ?? [], stage: spec.stages ?? [] }[kind];
    // A field may go on into its value, as in "lifecycle/expires".
    const head = String(value).split('/')[0] as string;
    if (known && !known.includes(head)) refuse(['options', option], unknown(kind, head, known));
  }
}

/** Refuses a check that names something its profile does not have, so that no typo can match nothing and pass. */
export function requireSound(check: CheckDefinition, vocabulary: Vocabulary, compile: boolean, refuse: Refuse): void {
  const spec = Object.hasOwn(vocabulary.collections, check.each) ? vocabulary.collections[check.each] : undefined;
  if (!spec) refuse(['each'], unknown('collection', check.each, Object.keys(vocabulary.collections)));
  const stray = Object.keys(check.where ?? {}).find((field) => !spec.fields?.includes(field));
  if (stray) refuse(['where', stray], unknown('field', stray, spec.fields));
  if (vocabulary.advisory && check.level === 'must') {
    const advice = 'use "should", and run with --fail-on should';
    refuse(['level'], `checks of ${vocabulary.id} count towards no verdict; ${advice}`);
  }
  if (!check.schema === !check.predicate) refuse([], 'a check has either a "schema" or a "predicate"');
  if (check.schema && check.options) refuse(['options'], '"options" goes with a predicate');
  if (check.when) requireSoundSchema('when', check.when, spec, compile, refuse);
  if (check.schema) requireSoundSchema('schema', check.schema, spec, compile, refuse);
  else requireSoundPredicate(check, vocabulary, spec, refuse);
}
