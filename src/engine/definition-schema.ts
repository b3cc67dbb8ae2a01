import { LEVELS } from '../model/check.js';

const text = { type: 'string', minLength: 1 };
const id = {
  type: 'string',
  pattern: String.raw`^[a-z][a-z0-9-]*(\.[a-z0-9][a-z0-9-]*)+$`,
  description: 'a dotted lower-case id, such as acme.record.has-docs',
};

const properties = {
  id,
  title: text,
  level: { enum: LEVELS },
  basis: { enum: ['stated', 'implied', 'convention'] },
  cite: text,
  include: text,
  profile: text,
  needs: { type: 'array', items: id },
  each: text,
  where: {
    type: 'object',
    additionalProperties: { type: ['string', 'number', 'boolean', 'null'], description: 'a plain value to equal' },
  },
  when: { type: 'object' },
  ifNone: { enum: ['fail', 'not-applicable'] },
  schema: { type: 'object' },
  predicate: text,
  options: { type: 'object', additionalProperties: { type: ['string', 'number'] } },
  pointer: { type: 'string', format: 'json-pointer' },
  position: { type: 'object', required: ['line', 'column'], additionalProperties: { type: 'integer', minimum: 1 } },
  reason: { type: 'string', pattern: '^[a-z][a-z0-9-]*$' },
  message: text,
  fix: text,
  note: text,
  optIn: text,
  forBadge: { const: false },
  revision: { type: 'integer', minimum: 2 },
};

/** What a check has of its own, or from the shared rule that it includes. */
const RULE = ['title', 'basis', 'each', 'ifNone', 'fix'];

export const SUITE_FILE_SCHEMA = {
  type: 'array',
  description: 'a list of checks',
  items: {
    type: 'object',
    required: ['id', 'level', 'cite'],
    additionalProperties: false,
    properties,
    if: { required: ['include'] },
    else: { required: RULE },
  },
};

export const SHARED_FILE_SCHEMA = {
  type: 'object',
  additionalProperties: { type: 'object', required: RULE, additionalProperties: false, properties },
};

export const SOURCES_FILE_SCHEMA = {
  type: 'object',
  additionalProperties: {
    type: 'object',
    required: ['title', 'sections'],
    additionalProperties: false,
    properties: {
      title: text,
      url: { type: 'string', format: 'https-url' },
      sections: {
        type: 'object',
        additionalProperties: {
          anyOf: [text, { type: 'array', prefixItems: [text, { type: 'string', format: 'https-url' }], minItems: 2 }],
          description: 'a title, or a title and a URL',
        },
      },
    },
  },
};
