import type { ValidateFunction } from 'ajv';
import type { Ajv2020 } from 'ajv/dist/2020.js';
import { createAjv, SCHEMA_RUNTIME } from './ajv.js';

export type CompiledSchema = (runtime: typeof SCHEMA_RUNTIME) => ValidateFunction;

let ajv: Ajv2020 | undefined;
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
