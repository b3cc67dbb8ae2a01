import { createRequire } from 'node:module';
import type { Ajv } from 'ajv';
import { messageOf } from '../../../../base/errors.js';
import { LIMITS } from '../../../../base/limits.js';
import { isObject, member, remember, textAt } from '../../../../base/values.js';
import type { PredicateContext, Ruling } from '../../../../engine/facts.js';
import { fault, pastLimit } from '../../../../model/problems.js';
import { countValues } from '../../subjects.js';

// Ajv is slow to load, and most servers give no output schema.
const require = createRequire(import.meta.url);

interface Compiler {
  ajv: Ajv;
  /** The JSON values that it has been given. */
  spent: number;
}

/** As lenient as the official client's. It only compiles: no data meets a stranger's schema, and no `$ref` is fetched. */
function newCompiler(): Compiler {
  const { Ajv: Draft7 }: typeof import('ajv') = require('ajv');
  const options = { strict: false, validateSchema: false, allErrors: true, logger: false } as const;
  // Inlining and optimising change no outcome, and can take time that grows faster than the schema.
  const ajv = new Draft7({ ...options, inlineRefs: false, code: { optimize: false } });
  return { ajv: require('ajv-formats')(ajv), spent: 0 };
}

export function outputSchemaCompiles(tool: unknown, { subject, memory }: PredicateContext): Ruling {
  const schema = member(tool, 'outputSchema');
  if (!isObject(schema)) return undefined;
  // A client compiles all of a server's schemas together, so their ids can meet.
  const compiler = remember(memory as Map<unknown, Compiler>, subject.parent?.parent, newCompiler);
  const size = countValues(schema);
  if (size > LIMITS.outputSchemaValues) return pastLimit('outputSchemaValues', 'the output schema');
  compiler.spent += size;
  if (compiler.spent > LIMITS.endpointValues)
    return pastLimit('endpointValues', "the sum of the server's output schemas");
  try {
    const id = textAt(schema, '$id');
    if (id === undefined || !compiler.ajv.getSchema(id)) compiler.ajv.compile(schema);
    return null;
  } catch (error) {
    const message = `the output schema does not compile, so the official client refuses the whole list: ${messageOf(error)}`;
    return fault('bad-schema', message, { pointer: '/outputSchema' });
  }
}
