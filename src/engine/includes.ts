import { readdirSync } from 'node:fs';
import { packagePath, shippedJson } from '../base/package.js';
import { member } from '../base/values.js';
import type { CheckDefinition } from '../model/check.js';
import type { Refuse } from './definition-rules.js';
import { SHARED_FILE_SCHEMA } from './definition-schema.js';
import type { Vocabulary } from './facts.js';
import { readYamlFile } from './yaml-file.js';

export const SHARED_FOLDER = 'shared';

type Shared = Record<string, Partial<CheckDefinition>>;

let shared: Shared | undefined;

/** The rules that several profiles include, by name. */
function sharedRules(): Shared {
  const folder = packagePath(`suites/${SHARED_FOLDER}`);
  const read = (file: string): Shared => readYamlFile<Shared>(`${folder}/${file}`, SHARED_FILE_SCHEMA).value;
  shared ??= Object.assign({}, ...readdirSync(folder).map(read)) as Shared;
  return shared;
}

/** A check with the members of the shared rule that it includes. Its own come first. */
export function withIncluded({ include, ...own }: CheckDefinition, refuse: Refuse): CheckDefinition {
  if (include === undefined) return own;
  const rule = member(sharedRules(), include) as Shared[string] | undefined;
  return rule ? { ...rule, ...own } : refuse(['include'], `no shared rule is named "${include}"`);
}

/** The check that now holds a stage's rule, and which of its conditions were never the stage's. */
type Heir = { check: string; apart?: string[] };

/** A suite written for 0.1.0 may name a stage or predicate that is now a check's own rule. It gets that rule. */
export function withFormerStage(
  check: CheckDefinition,
  { id: profile, collections }: Vocabulary,
  builtIn: (id: string) => CheckDefinition | undefined,
): CheckDefinition {
  const isStage = check.predicate === 'stage';
  const stage = String(isStage ? check.options?.stage : check.predicate);
  const spec = member(collections, check.each) as Vocabulary['collections'][string] | undefined;
  if (isStage && spec?.stages?.includes(stage)) return check;
  if (isStage && member(spec?.rules, stage)) return { ...check, predicate: stage, options: undefined };
  const heir = member(shippedJson('suites/former-stages.json'), profile, check.each, stage) as Heir | undefined;
  const rule = heir && builtIn(heir.check);
  if (!rule) return check;
  const { when, schema, predicate, options, pointer, position, reason, message } = rule;
  const where = Object.entries(rule.where ?? {}).filter(([field]) => !heir.apart?.includes(field));
  return {
    ...check,
    ...{ when, schema, predicate, options, pointer, position },
    reason: check.reason ?? reason,
    message: check.message ?? message,
    where: { ...Object.fromEntries(where), ...check.where },
  };
}
