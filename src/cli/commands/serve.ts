import { once } from 'node:events';
import { type Command, Option } from 'commander';
import { readText } from '../../base/files.js';
import { CRAWL_DEFAULTS, CRAWL_RANGES } from '../../crawl/options.js';
import { readOptOuts } from '../../crawl/politeness/opt-outs.js';
import { REGISTRY_DEFAULTS } from '../../server/checks/registry.js';
import { LOG_LEVELS, SERVE_DEFAULTS, type ServeOptions } from '../../server/options.js';
import { exitNow, stopOnSignal } from '../exit.js';
import {
  addAuditorFlag,
  addNetworkFlags,
  commaList,
  integerFrom,
  numberFrom,
  repeated,
  withFilesRead,
} from '../flags.js';
import { readKey } from '../key-file.js';

async function run(flags: ServeOptions): Promise<void> {
  const exclude = (await Promise.all((flags.exclude ?? []).map(readOptOuts))).flat();
  const tlsCert = flags.tlsCert && readText(flags.tlsCert);
  const tlsKey = flags.tlsKey && (await readKey(flags.tlsKey));
  const { serve } = await import('../../server/serve.js');
  const controller = new AbortController();
  const stopped = once(controller.signal, 'abort');
  stopOnSignal(controller);
  const serving = await serve({ ...withFilesRead(flags), exclude, tlsCert, tlsKey });
  if (process.stderr.isTTY) console.error(`assay: the registry is at ${serving.address}; Ctrl-C stops it`);
  await stopped;
  await serving.close();
  await exitNow(0);
}

export function define(command: Command): void {
  const logLevel = new Option('--log-level <level>', 'the least that is logged; debug adds every read');
  command
    .description('serve the index as a registry: an HTTP API, a DUADP mesh, MCP, A2A and web pages')
    .option('--db <file>', 'the SQLite database, created if need be; crawls may share it', SERVE_DEFAULTS.db)
    .option('--listen <host:port>', 'where to listen; port 0 takes any that is free', SERVE_DEFAULTS.listen)
    .option('--url <origin>', 'where visitors reach it, for its own entries and links (default: where it listens)')
    .option('--tls-cert <file>', 'serve HTTPS with this certificate chain, in PEM')
    .option('--tls-key <file>', "that certificate's private key, in PEM")
    .option('--peer <url>', 'another DUADP registry to pass federated queries to; may be repeated', repeated)
    .option('--recheck <seconds>', 'time between two checks of one domain', numberFrom(1), REGISTRY_DEFAULTS.recheck)
    .option(
      '--cooldown <seconds>',
      'time before a host may be submitted again; 0 lifts the limits on hosts and sites',
      numberFrom(0),
      REGISTRY_DEFAULTS.cooldown,
    )
    .option('--queue-limit <n>', 'the most submissions that may wait', integerFrom(1), REGISTRY_DEFAULTS.queueLimit)
    .option(
      '--concurrency <n>',
      'the most audits at once',
      integerFrom(...CRAWL_RANGES.concurrency),
      REGISTRY_DEFAULTS.concurrency,
    )
    .option('--profile <id>', 'audit only this profile; may be repeated (default: all)', commaList)
    .option('--exclude <file>', 'a list of domains that have opted out; may be repeated', repeated)
    .option('--contact <url|email>', 'where site owners can reach you; it goes into the User-Agent')
    .option('--trust-proxy <address>', 'believe X-Forwarded-For from this address or range; may be repeated', commaList)
    .option('--exempt <address>', 'a visitor with no limits, such as a peer or a monitor; may be repeated', commaList)
    .addHelpText('after', '\nHere --header goes only to peers, and never to a domain that a visitor names.')
    .addOption(logLevel.choices(LOG_LEVELS).default(SERVE_DEFAULTS.logLevel));
  addNetworkFlags(addAuditorFlag(command), CRAWL_DEFAULTS.rate).action(run);
}
