import type { Ajv2020 } from 'ajv/dist/2020.js';
import type { Problem } from '../model/problems.js';
import { createAjv } from './ajv.js';
import { schemaProblems } from './schema-problems.js';

let ajv: Ajv2020 | undefined;

/** For our own formats, where one fault is enough to refuse a file, and listing millions would use up the memory. */
export function firstProblem(schema: object, value: unknown): Problem | undefined {
  ajv ??= createAjv(false, { allErrors: false });
  const validate = ajv.compile(schema);
  return validate(value) ? undefined : schemaProblems(validate.errors ?? [])[0];
}
