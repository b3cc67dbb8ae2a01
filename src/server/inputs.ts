import { z } from 'zod';
import { LIMITS } from '../base/limits.js';
import { TIERS } from '../model/tiers.js';
import { Refusal } from './refusal.js';

// One definition serves MCP, A2A, Fastify's validation and the OpenAPI description.

export const word = z.string().max(200);
export const words = z.string().max(200).describe('Words that must all occur in the entry or its domain');
export const tierName = z.enum([...TIERS, 'verified']);
export const pageSize = z.int().min(1).max(LIMITS.pageResults).default(20).describe('Results on a page');

export const SEARCH_INPUT = z.object({
  q: words.optional(),
  capability: word.optional().describe('A capability that it must have, by its whole name'),
  protocol: word.optional().describe('What it speaks, such as mcp or a2a, or the profile that it was found through'),
  min_tier: tierName.optional().describe('The lowest proven tier. Claims do not count'),
  limit: pageSize,
  cursor: z.string().max(1000).optional().describe('The "next" of the page before'),
});
export type SearchInput = z.infer<typeof SEARCH_INPUT>;

export const DOMAIN_INPUT = z.object({
  domain: z.string().max(2000).describe('A domain, such as example.com, or the HTTPS URL of a document'),
});
export type DomainInput = z.infer<typeof DOMAIN_INPUT>;

export const REPORT_INPUT = z.object({ id: word });

export function validated<Shape extends z.ZodType>(
  shape: Shape,
  given: unknown,
): { value: z.output<Shape> } | { error: Refusal } {
  const result = shape.safeParse(given);
  if (result.success) return { value: result.data };
  const faults = result.error.issues.map(({ path, message }) => `${path.join('.') || 'body'}: ${message}`);
  return { error: new Refusal(400, faults.join('; ')) };
}
