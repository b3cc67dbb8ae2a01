import type { RouteShorthandOptions } from 'fastify';
import { z } from 'zod';
import { TIERS } from '../model/tiers.js';
import { validated } from './inputs.js';

const texts = z.array(z.string());
const tier = z.enum(TIERS);
const state = z.enum(['verified', 'unverified', 'failed', 'pending']);
const time = z.string().meta({ format: 'date-time' });

const AGENT = z.looseObject({
  domain: z.string().describe('The domain that answers for it'),
  state,
  profile: z.string(),
  name: z.string(),
  identity: z.string(),
  type: z.string(),
  title: z.string().optional(),
  description: z.string().optional(),
  endpoint: z.string().optional(),
  capabilities: texts,
  protocols: texts,
  claimedTier: tier.describe('What its publisher says'),
  provenTier: tier.describe('What the audit proved'),
});

const LISTING = z.looseObject({
  profile: z.string(),
  state,
  anchored: z.boolean().describe('Whether DNS leads to it'),
  document: z.string().optional(),
  counts: z.record(z.string(), z.int()).describe('Its entries, by type'),
});

export const REPLIES = {
  search: z.object({ agents: z.array(AGENT), next: z.string().nullable().describe('The cursor of the next page') }),
  standing: z.looseObject({
    domain: z.string(),
    state,
    entries: z.int(),
    submittedAt: time.optional(),
    checkedAt: time.optional(),
    verdict: z.string().optional().describe('Of the latest check'),
    report: z.string().optional().describe('The id of its latest report'),
    profiles: z.array(LISTING),
  }),
  report: z.looseObject({}).describe('As `assay check --format json` writes it: see reports/report.schema.json'),
};

const REFUSAL = z
  .object({ error: z.string(), message: z.string(), retryAfter: z.int().optional() })
  .describe('400 for bad input, 403 for an opt-out, 404 when it is not known, and 413 or 429 past a limit');

function schemaOf(shape: z.ZodType): object {
  const { $schema, ...schema } = z.toJSONSchema(shape, { target: 'draft-7', io: 'input' });
  return schema;
}

type Described = Pick<RouteShorthandOptions, 'schema' | 'validatorCompiler'>;
type Shapes = Partial<Record<'params' | 'query' | 'body' | 'reply', z.ZodType>>;

/** A route's options, from which Fastify validates its input and writes its part of `/openapi.json`. */
export function described(tag: string, summary: string, shapes: Shapes = {}): Described {
  const { params, query, body, reply = z.looseObject({}) } = shapes;
  const given = Object.entries({ params, querystring: query, body });
  const inputs = Object.fromEntries(given.flatMap(([part, shape]) => (shape ? [[part, schemaOf(shape)]] : [])));
  return {
    schema: { tags: [tag], summary, ...inputs, response: { 200: schemaOf(reply), '4XX': schemaOf(REFUSAL) } },
    // Fastify's own validator turns one type into another, as a query needs, and would take 42 for "42" in a body.
    ...(body && { validatorCompiler: () => (data) => validated(body, data) }),
  };
}
