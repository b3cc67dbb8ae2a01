import { type Command, Option } from 'commander';
import { plural } from '../../base/values.js';
import { TIERS } from '../../model/tiers.js';
import { PROTOCOLS } from '../../protocols/index.js';
import { searchJson, searchText } from '../../render/search-output.js';
import { terminalOf } from '../../render/terminal.js';
import { type SearchQuery, search } from '../../store/search/search.js';
import { commaList, DB_TO_READ, integerFrom } from '../flags.js';

interface Flags extends SearchQuery {
  format: 'text' | 'json';
  limit: number;
}

export function define(command: Command): void {
  command
    .description('find agents in a crawl database, the most trusted first')
    .argument('[words...]', 'all must occur in the name, title, description, capabilities or domain')
    .requiredOption(...DB_TO_READ)
    .option('--capability <name>', 'a capability that it must have; repeat for several', commaList)
    .option(
      '--protocol <name>',
      `what it speaks (mcp, a2a) or was found through (${PROTOCOLS.map(({ id }) => id).join(', ')})`,
    )
    .option('--type <type>', 'its record type, such as agent, mcp or skill')
    .option('--domain <domain>', 'only publishers at or under this domain')
    .addOption(new Option('--min-tier <tier>', 'the lowest proven tier; claims do not count').choices(TIERS))
    .option('--include-failed', 'also list, last, the entries of publishers that failed or have vanished')
    .option('--at <time>', 'the RFC 3339 time at which proofs must still hold (default: now)')
    .option('--limit <n>', 'the most results to print; 0 prints all', integerFrom(0), 20)
    .addOption(new Option('--format <format>', 'the form of the results').choices(['text', 'json']).default('text'))
    .action(async (words: string[], { format, limit, ...query }: Flags) => {
      const found = await search({ ...query, text: words.join(' '), limit: limit ? limit + 1 : undefined });
      const agents = found.slice(0, limit || undefined);
      const more = found.length > agents.length;
      process.stdout.write(
        format === 'json' ? searchJson(agents, more) : searchText(agents, terminalOf(process.stdout)),
      );
      if (found.length === 0) console.error('assay: no agent matches');
      if (more) console.error(`assay: only the first ${plural(limit, 'match', 'matches')} shown; --limit 0 prints all`);
    });
}
