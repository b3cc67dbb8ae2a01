import { member, textAt } from '../../base/values.js';
import { looksLikeCard } from '../kit/a2a/card.js';
import type { EndpointFile } from '../kit/protocol.js';

/** An index may have a `name` beside its `skills`, as a card has, so its file name or its schema decides first. */
function isIndex(name: string, json: unknown): boolean {
  if (member(json, 'skills') === undefined) return name === 'index.json' && Array.isArray(json);
  return name === 'index.json' || !!textAt(json, '$schema')?.includes('agentskills') || !looksLikeCard(json);
}

export const FILES: EndpointFile[] = [
  {
    kind: 'skill-md',
    title: 'SKILL.md files',
    recognises: (name, text) =>
      name.endsWith('skill.md') || (!/\.ya?ml$/.test(name) && /^---\s*\n/.test(text) && /^description:/m.test(text)),
  },
  { kind: 'skills-index', title: 'skills indexes', recognises: (name, _, json) => isIndex(name, json) },
  {
    kind: 'a2a-card',
    title: 'A2A cards',
    recognises: (name, _, json) => json !== undefined && (name === 'agent-card.json' || looksLikeCard(json)),
  },
];
