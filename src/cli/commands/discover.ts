import { type Command, Option } from 'commander';
import { fitToShow } from '../../audit/assess.js';
import { readerFor } from '../../audit/reading.js';
import { prettyJson } from '../../base/files.js';
import { plainText } from '../../base/plain-text.js';
import { parseTarget } from '../../base/target.js';
import { type AgentList, DiscoveryFailed, isWanted } from '../../client/agents.js';
import { DiscoveryClient } from '../../client/client.js';
import { SEARCH_DEFAULTS } from '../../client/options.js';
import type { DiscoverOptions } from '../../library/discover.js';
import { TIERS, type Tier } from '../../model/tiers.js';
import { searchText } from '../../render/search-output.js';
import { terminalOf } from '../../render/terminal.js';
import { EXIT } from '../exit.js';
import { addAuditorFlag, addNetworkFlags, commaList, numberFrom, withFilesRead } from '../flags.js';

interface Flags extends DiscoverOptions {
  capability?: string;
  protocol?: string[];
  minTier?: Tier;
  mesh?: boolean;
  deadline: number;
  format: 'text' | 'json';
}

const DISCOVERY_FORMAT = 1;

async function find(
  domain: string,
  flags: Flags,
): Promise<Pick<AgentList, 'missed'> & { agents: AgentList[number][] }> {
  const { capability, protocol = [], minTier: trustMinimum = 'self-declared', deadline } = flags;
  const client = new DiscoveryClient(flags, () => readerFor(flags));
  try {
    const own = await client.discover(domain);
    if (!flags.mesh) {
      const agents = own.filter((agent) => isWanted(agent, { capability, protocols: protocol, trustMinimum }));
      return { agents, missed: own.missed };
    }
    const agents = await client.search({ capability, protocol, trustMinimum }, { deadline });
    return { agents, missed: agents.missed };
  } finally {
    await client.close();
  }
}

async function run(domain: string, flags: Flags): Promise<number> {
  const target = parseTarget(domain).name;
  const found = await find(target, withFilesRead(flags));
  // An entry as published may hold a leaked secret, or be of any size.
  const { agents, missed } = fitToShow({ ...found, agents: found.agents.map(({ published, ...agent }) => agent) });
  if (flags.format === 'json') {
    process.stdout.write(prettyJson({ format: DISCOVERY_FORMAT, kind: 'discovery', target, agents, missed }));
  } else {
    const stated = agents.map((agent) => ({ ...agent, state: agent.anchored ? 'verified' : 'unverified' }) as const);
    process.stdout.write(searchText(stated, terminalOf(process.stdout)));
    for (const { place, entry, message } of missed)
      console.error(plainText(`assay: missed ${entry === undefined ? place : `${entry} at ${place}`}: ${message}`));
  }
  if (agents.length > 0) return EXIT.pass;
  console.error(`assay: no agent was found; \`assay check ${target}\` shows what it publishes`);
  return missed.some(({ outcome }) => outcome === 'inconclusive') ? EXIT.inconclusive : EXIT.absent;
}

export function define(command: Command): void {
  command
    .description('list the agents that a domain publishes, with their proven tiers, as a client finds them')
    .argument('<domain>', 'a domain, or the URL of a document')
    .option('--capability <name>', 'a capability that it must have')
    .option('--protocol <name>', 'what it must speak, such as mcp or a2a; of several, any one', commaList)
    .addOption(new Option('--min-tier <tier>', 'the lowest proven tier; claims do not count').choices(TIERS))
    .option('--mesh', "also search the domain's registry and peers, and confirm each result at its own domain")
    .option('--deadline <seconds>', 'for the search of --mesh', numberFrom(0.001, 3600), SEARCH_DEFAULTS.deadline)
    .option('--profile <id>', 'only this profile; may be repeated (default: all)', commaList)
    .addOption(new Option('--format <format>', 'the form of the results').choices(['text', 'json']).default('text'));
  addNetworkFlags(addAuditorFlag(command)).action(async (domain: string, flags: Flags) => {
    process.exitCode = await run(domain, flags).catch((error) => {
      if (!(error instanceof DiscoveryFailed)) throw error;
      console.error(`assay: ${plainText(error.message)}`);
      return EXIT.inconclusive;
    });
  });
}
