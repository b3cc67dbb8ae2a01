import { listAt, member, textAt } from '../../base/values.js';
import { firstName } from '../../engine/naming.js';
import { resultsPathIn } from './query.js';

export const WELL_KNOWN = '/.well-known/ossa-agents.json';

export function looksLikeRegistry(value: unknown): boolean {
  const has = (name: string): boolean => member(value, name) !== undefined;
  const namesDids = listAt(value, 'agents').some((agent) => textAt(agent, 'did'));
  return has('uadp_version') || has('duadp_version') || (has('agents') && (has('organization') || namesDids));
}

/** The document lists agents as a reply to a query does, under `agents`. */
export function entryAt(document: unknown, steps: string[]): string[] | undefined {
  const path = resultsPathIn(document);
  if (!path || steps.length <= path.length || path.some((step, index) => step !== steps[index])) return undefined;
  const agent = member(document, ...steps.slice(0, path.length + 1));
  return firstName(...['name', 'did', 'endpoint'].map((field) => textAt(agent, field)));
}
