import { textAt } from '../../../base/values.js';
import type { Subject } from '../../../engine/facts.js';
import type { Problem } from '../../../model/problems.js';
import type { Observer } from '../../../observe/observer.js';
import type { NodeFacts } from '../collections.js';
import { unreadable } from '../lists.js';
import type { DuadpNode } from '../manifest.js';
import { walk } from './walk.js';

export interface Revocations {
  gaids: { gaid: string; subject: Subject }[];
  /** Why some may be missing. */
  gap?: Problem;
  facts: NodeFacts;
}

export async function readRevocations(node: DuadpNode, observer: Observer): Promise<Revocations> {
  const endpoint = node.endpoints.get('revocations');
  if (!endpoint) return { gaids: [], facts: {} };
  const { pages, items, gap } = await walk(endpoint, observer);
  for (const page of pages) page.reply.value.stages.served = unreadable(page) ?? null;
  const gaids = items.flatMap(({ subject }) => {
    const gaid = textAt(subject.value, 'gaid');
    return gaid ? [{ subject, gaid }] : [];
  });
  const facts = {
    revocationPages: { subjects: pages.map(({ reply }) => reply), gap },
    revocations: { subjects: items.map(({ subject }) => subject), gap },
    responses: { subjects: pages.flatMap(({ reply, envelope }) => (envelope ? reply : [])) },
  };
  return { gaids, gap, facts };
}
