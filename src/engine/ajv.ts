import { Ajv2020 } from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { compareText, isObject } from '../values.js';
import { FORMATS } from './formats.js';

function sortedJson(value: unknown): string {
  return JSON.stringify(value, (_, item) =>
    isObject(item) ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => compareText(a, b))) : item,
  );
}

/** Ajv set up for strangers' documents. */
export function createAjv(): Ajv2020 {
  const ajv = new Ajv2020({
    allErrors: true,
    verbose: true,
    // Otherwise `required: [constructor]` passes on any object.
    ownProperties: true,
    strictTypes: false,
    strictTuples: false,
    strictNumbers: true,
  });
  addFormats.default(ajv);
  for (const [name, { validate }] of Object.entries(FORMATS)) ajv.addFormat(name, validate);
  // Ajv's own is quadratic on objects, and throws on one with a `valueOf` member.
  ajv.removeKeyword('uniqueItems').addKeyword({
    keyword: 'uniqueItems',
    type: 'array',
    schemaType: 'boolean',
    validate: (unique: boolean, items: unknown[]) => !unique || new Set(items.map(sortedJson)).size === items.length,
  });
  return ajv;
}
