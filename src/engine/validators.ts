import type { ValidateFunction } from 'ajv';
import type { Ajv2020 } from 'ajv/dist/2020.js';
import { createAjv } from './ajv.js';

let ajv: Ajv2020 | undefined;

/** Compiled when first wanted, and kept: Ajv caches by the schema object. */
export function validatorFor(schema: object): ValidateFunction {
  ajv ??= createAjv();
  return ajv.compile(schema);
}
