import { UsageError } from '../base/errors.js';
import { prettyJson } from '../base/files.js';
import { sha256 } from '../base/values.js';
import type { Level } from '../model/check.js';
import type { Report } from '../model/report.js';
import { ALL, PROTOCOLS } from '../protocols/index.js';
import { zoneLinesFor } from '../protocols/kit/needed-records.js';
import type { Protocol, StarterAgent } from '../protocols/kit/protocol.js';
import { lint, readDomain } from './lint/lint.js';
import { manifestReader } from './options.js';

export interface StarterOptions {
  domain: string;
  /** Default: every profile that has a starter document. */
  profile?: string[];
  /** Default: one example agent. */
  manifests?: { file: string; text: string }[];
}

export interface Starter {
  domain: string;
  /** The text of each document, by the path at which it is served. */
  documents: Map<string, string>;
  zoneLines: string[];
  warnings: string[];
}

function startersNamed(ids: string[]): Protocol[] {
  const able = PROTOCOLS.filter(({ starter }) => starter);
  const stray = ids.find((id) => id !== ALL && !able.some((protocol) => protocol.id === id));
  if (stray === undefined) return able.filter(({ id }) => ids.length === 0 || ids.includes(id) || ids.includes(ALL));
  throw new UsageError(`--profile: init writes ${able.map(({ id }) => id).join(' and ')}, and not "${stray}"`);
}

function completed(agent: Partial<StarterAgent> & { name: string }, domain: string): StarterAgent {
  const { name, did, description, version = '0.1.0', capabilities = [], protocols = [] } = agent;
  const letters = name.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  const id = letters.match(/[a-z0-9]+/g)?.join('-') ?? `agent-${sha256(name).slice(0, 8)}`;
  const endpoint = agent.endpoint ?? `https://${domain}/agents/${id}`;
  return {
    name,
    id,
    did,
    description: description || `The ${name} agent.`,
    version,
    endpoint,
    capabilities,
    protocols,
  };
}

function exampleAt(domain: string): StarterAgent {
  const description = 'Say in a sentence what this agent does.';
  const endpoint = `https://${domain}/mcp`;
  return completed({ name: 'my-agent', description, endpoint, capabilities: ['example'], protocols: ['mcp'] }, domain);
}

function findingsAt(level: Level, reports: Report[]): string[] {
  return reports.flatMap(({ target, results }) =>
    results
      .filter((row) => row.level === level && (row.outcome === 'fail' || row.outcome === 'inconclusive'))
      .flatMap(({ findings }) => findings.map(({ line, message }) => `${target}${line ? `:${line}` : ''}: ${message}`)),
  );
}

/** Lints files, and gives their warnings. It refuses those that fail a `must`. */
async function vetted(files: [name: string, content: string][], domain: string, refusal: string): Promise<string[]> {
  const reports = await lint(
    files.map(([name, content]) => ({ name, content })),
    { domain },
  );
  const failures = findingsAt('must', reports);
  if (failures.length > 0) throw new UsageError([refusal, ...failures].join('\n  '));
  return findingsAt('should', reports);
}

/** The documents and DNS records with which a domain starts to publish. The documents fail no `must` of `lint`. */
export async function starterFor({ profile = [], manifests = [], ...options }: StarterOptions): Promise<Starter> {
  const domain = readDomain(options.domain);
  const protocols = startersNamed(profile);
  const reader = await manifestReader();
  const declared = manifests.map((manifest) => ({ ...manifest, agent: reader?.agentIn(manifest) }));
  const files = declared.map(({ file, text }): [string, string] => [file, text]);
  const warnings = await vetted(files, domain, 'a manifest has faults:');
  warnings.push(...declared.flatMap(({ file, agent }) => (agent ? [] : `${file} turns discovery off; left out`)));
  const agents = declared.flatMap(({ agent }) => (agent ? completed(agent, domain) : []));
  if (manifests.length === 0) agents.push(exampleAt(domain));
  if (agents.length === 0) throw new UsageError('every manifest turns discovery off, so there is nothing to publish');

  const values = new Map<string, unknown>();
  for (const { paths, starter } of protocols) values.set(paths[0]?.path ?? '', await starter?.(domain, agents));
  const documents = new Map([...values].map(([path, value]) => [path, prettyJson(value)]));
  warnings.push(...(await vetted([...documents], domain, 'these manifests would give documents that fail:')));
  return { domain, documents, zoneLines: zoneLinesFor(protocols, domain, values), warnings };
}
