import { member, textAt } from '../../../base/values.js';
import { firstName } from '../../../engine/naming.js';
import type { Run } from '../../../model/report.js';
import { readTier } from '../../../model/tiers.js';
import type { Collecting, Entry } from '../../kit/protocol.js';
import type { DuadpFacts } from '../collections.js';
import type { ComparisonFact } from '../rules/documents.js';
import type { Registry } from './registry.js';

function compare({ name, discovery }: NonNullable<Run['manifest']>, entries: Entry[]): ComparisonFact {
  const agents = entries.map(({ agent }) => agent);
  const did = textAt(discovery, 'trust', 'did');
  const agent = agents.find(({ identity }) => identity === did) ?? agents.find((other) => other.name === name);
  const [listed, capabilities, protocols] = ['enabled', 'capabilities', 'protocols'].map((field) =>
    member(discovery, field),
  );
  const declared = { listed, did, capabilities, protocols, tier: readTier(member(discovery, 'trust', 'level')) };
  const published = { ...agent, listed: agent !== undefined, did: agent?.identity, tier: agent?.claimedTier };
  return { name: name ?? did, declared, published };
}

export function manifestFacts({ given, run }: Collecting, { document, entries }: Registry): DuadpFacts {
  if (given?.kind === 'manifest') {
    return {
      manifestFiles: { subjects: [given.file] },
      manifests: { subjects: given.discovery ? [given.discovery] : [] },
    };
  }
  if (!run.manifest) return {};
  const { file: label, name, discovery } = run.manifest;
  const source = { document: { locate: () => undefined }, pointer: '/spec/discovery/duadp' };
  const value = compare(run.manifest, entries);
  return {
    manifests: { subjects: [{ label, value: discovery, source, entries: firstName(name) }] },
    comparisons: { subjects: document ? [{ label, value, parent: document, entries: firstName(value.name) }] : [] },
  };
}
