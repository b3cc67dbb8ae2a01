import { createRequire } from 'node:module';
import type { Ajv2020 } from 'ajv/dist/2020.js';
import { FORMATS } from '../base/formats.js';
import { compareText, isObject } from '../base/values.js';

// The built-in schemas are compiled ahead of time, so most audits need no Ajv. The judge cannot await an `import()`.
const require = createRequire(import.meta.url);

function sortedJson(value: unknown): string {
  return JSON.stringify(value, (_, item) =>
    isObject(item) ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => compareText(a, b))) : item,
  );
}

/** What compiled schemas call, whether they were compiled now or ahead of time. */
export const SCHEMA_RUNTIME = {
  require,
  formats: FORMATS,
  /** Ajv's own `uniqueItems` is quadratic on objects, and throws on one with a `valueOf` member. */
  hasRepeats: (items: unknown[]): boolean => new Set(items.map(sortedJson)).size < items.length,
};

/** Ajv set up for strangers' documents. With `source`, it keeps the code that it writes. */
export function createAjv(source = false, { allErrors = true } = {}): Ajv2020 {
  const { Ajv2020: Ajv, _ }: typeof import('ajv/dist/2020.js') = require('ajv/dist/2020.js');
  const ajv = new Ajv({
    allErrors,
    verbose: true,
    // Otherwise `required: [constructor]` passes on any object.
    ownProperties: true,
    strictTypes: false,
    strictTuples: false,
    strictNumbers: true,
    // A part of a schema may word its own failure.
    keywords: ['reason', 'message'],
    code: { source, formats: _`formats` },
  });
  require('ajv-formats')(ajv, { keywords: false });
  for (const [name, format] of Object.entries(FORMATS)) ajv.addFormat(name, format);
  return ajv.removeKeyword('uniqueItems').addKeyword({
    keyword: 'uniqueItems',
    type: 'array',
    schemaType: 'boolean',
    code(context) {
      const hasRepeats = context.gen.scopeValue('func', { ref: SCHEMA_RUNTIME.hasRepeats, code: _`hasRepeats` });
      if (context.schema) context.fail(_`${hasRepeats}(${context.data})`);
    },
  }) as Ajv2020;
}
