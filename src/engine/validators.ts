import type { ValidateFunction } from 'ajv';
import type { Ajv2020 } from 'ajv/dist/2020.js';
import type { Problem } from '../model/problems.js';
import { createAjv, SCHEMA_RUNTIME } from './ajv.js';
import { schemaProblems } from './schema-problems.js';

export type CompiledSchema = (runtime: typeof SCHEMA_RUNTIME) => ValidateFunction;

let ajv: Ajv2020 | undefined;
let firstFaultAjv: Ajv2020 | undefined;
const compiledAhead = new WeakMap<object, CompiledSchema>();
const validators = new WeakMap<object, ValidateFunction>();

export function useCompiled(schema: object, compiled: CompiledSchema): void {
  compiledAhead.set(schema, compiled);
}

/** Made when first wanted, and kept. */
export function validatorFor(schema: object): ValidateFunction {
  let validate = validators.get(schema) ?? compiledAhead.get(schema)?.(SCHEMA_RUNTIME);
  if (!validate) {
    ajv ??= createAjv();
    validate = ajv.compile(schema);
  }
  validators.set(schema, validate);
  return validate;
}

export function problemsIn(value: unknown, schema: object, room?: number): Problem[] {
  const validate = validatorFor(schema);
  return validate(value) ? [] : schemaProblems(validate.errors ?? [], room);
}

/** For our own formats, where one fault is enough to refuse a file, and listing millions would use up the memory. */
export function firstProblem(schema: object, value: unknown): Problem | undefined {
  firstFaultAjv ??= createAjv(false, { allErrors: false });
  const validate = firstFaultAjv.compile(schema);
  return validate(value) ? undefined : schemaProblems(validate.errors ?? [])[0];
}
