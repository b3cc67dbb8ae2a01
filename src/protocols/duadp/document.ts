import { member, textAt } from '../../base/values.js';
import { firstName } from '../../engine/naming.js';
import { resultsPathIn } from './query.js';

/** The document lists agents as a reply to a query does, under `agents`. */
export function entryAt(document: unknown, steps: string[]): string[] | undefined {
  const path = resultsPathIn(document);
  if (!path || steps.length <= path.length || path.some((step, index) => step !== steps[index])) return undefined;
  const agent = member(document, ...steps.slice(0, path.length + 1));
  return firstName(...['name', 'did', 'endpoint'].map((field) => textAt(agent, field)));
}
