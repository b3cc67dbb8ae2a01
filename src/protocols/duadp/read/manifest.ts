import { quote } from '../../../base/secrets.js';
import { distinct, member, textAt } from '../../../base/values.js';
import type { Facts, Predicate, Subject, Vocabulary } from '../../../engine/facts.js';
import { firstName } from '../../../engine/naming.js';
import { fault, type Problem } from '../../../model/problems.js';
import type { Agent, Run } from '../../../model/report.js';
import { readTier } from '../../../model/tiers.js';
import type { Collecting } from '../../kit/protocol.js';
import type { Registry } from './registry.js';

/** What a manifest declares, or what is published, in one shape. A member that is left out is not compared. */
interface Description {
  listed?: unknown;
  did?: unknown;
  capabilities?: unknown;
  protocols?: unknown;
  tier?: unknown;
}

interface Comparison {
  name?: string;
  declared: Description;
  published: Description;
}

const asSet = (value: unknown): unknown => (Array.isArray(value) ? distinct(value).sort() : value);

const agrees: Predicate<Comparison> = {
  about: 'Each member that is declared equals the published one.',
  reads: ['declared', 'published'],
  test({ name, declared, published }) {
    if (!published.listed) {
      return declared.listed === false
        ? []
        : [fault('not-listed', `no published agent has the DID or the name of ${quote(name)}`)];
    }
    if (declared.listed === false)
      return [fault('listed-but-disabled', 'the agent is published, though "enabled" is false')];
    return (['did', 'capabilities', 'protocols', 'tier'] as const).flatMap((field): Problem[] => {
      const [expected, found] = [declared, published].map((side) => JSON.stringify(asSet(side[field])));
      if (declared[field] === undefined || expected === found) return [];
      const details = { found: quote(published[field]), expected: quote(declared[field]) };
      return [fault('differs', `the published entry differs from the manifest in its ${field}`, details)];
    });
  },
};

export const MANIFEST_VOCABULARY: Omit<Vocabulary, 'id'> = {
  predicates: { agrees },
  collections: {
    manifestFiles: { about: 'An OSSA manifest given to `lint`.', fields: [], stages: ['syntax'] },
    manifests: {
      about: 'The `spec.discovery.duadp` of an OSSA manifest given to `lint` or with `--manifest`.',
      fields: ['enabled', 'capabilities', 'protocols', 'trust'],
      published: true,
    },
    comparisons: {
      about: 'What `--manifest` declares, beside the published entry.',
      fields: ['name', 'declared', 'published'],
    },
  },
};

function compare({ name, discovery }: NonNullable<Run['manifest']>, agents: Omit<Agent, 'profile'>[]): Comparison {
  const did = textAt(discovery, 'trust', 'did');
  const agent = agents.find(({ identity }) => identity === did) ?? agents.find((other) => other.name === name);
  const [listed, capabilities, protocols] = ['enabled', 'capabilities', 'protocols'].map((field) =>
    member(discovery, field),
  );
  const declared = { listed, did, capabilities, protocols, tier: readTier(member(discovery, 'trust', 'level')) };
  const published = { ...agent, listed: agent !== undefined, did: agent?.identity, tier: agent?.claimedTier };
  return { name: name ?? did, declared, published };
}

export function manifestFacts({ given, run }: Collecting, { document, entries }: Registry): Facts {
  if (given?.kind === 'manifest') {
    return {
      manifestFiles: { subjects: [given.file] },
      manifests: { subjects: given.discovery ? [given.discovery] : [] },
    };
  }
  if (!run.manifest) return {};
  const source = { document: { locate: () => undefined }, pointer: '/spec/discovery/duadp' };
  const entryNames = firstName(run.manifest.name);
  const manifest: Subject = { label: run.manifest.file, value: run.manifest.discovery, source, entries: entryNames };
  const value = compare(
    run.manifest,
    entries.map(({ agent }) => agent),
  );
  const comparisons = document
    ? [{ label: manifest.label, parent: document, value, entries: firstName(value.name) }]
    : [];
  return { manifests: { subjects: [manifest] }, comparisons: { subjects: comparisons } };
}
