import type { Command } from 'commander';
import type { AuditOptions } from '../audit/options.js';
import { readText } from '../base/files.js';
import { DEFAULT_ROUNDS, MOST_ROUNDS } from '../observe/canary/settings.js';
import { integerFrom, namedText, numberFrom } from './flags.js';

const TOKEN_VARIABLES = ['ASSAY_WRITE_TOKEN', 'ASSAY_SECOND_WRITE_TOKEN'];

/** The flags of `check` that decide what is examined beyond discovery. */
export function addProbeFlags(command: Command): Command {
  return command
    .optionsGroup('Probes:')
    .option('--no-endpoints', 'do not probe the MCP, A2A and skill endpoints behind entries')
    .option('--no-queries', 'send no mesh queries, and no validation or federated search to a DUADP node')
    .option('--manifest <file>', 'compare an OSSA manifest with what is published', namedText)
    .option(
      '--allow-writes',
      `publish test resources to a DUADP node and remove them, with ${TOKEN_VARIABLES.join(' and ')}; and run the canary probes that leave state behind`,
    )
    .option('--probe-limits', 'send one burst of up to 100 mesh queries, to look for rate limiting')
    .optionsGroup('Canary peer, for a staging registry that lists it:')
    .option('--canary <url>', 'serve a peer at this HTTPS origin for the length of the run')
    .option('--canary-cert <file>', "the canary's certificate chain, in PEM")
    .option('--canary-key <file>', "the canary's private key, in PEM")
    .option(
      '--canary-listen <host:port>',
      "listen here, in plain HTTP if there is no certificate (default: the URL's port)",
    )
    .option(
      '--canary-rounds <n>',
      `rounds before a loop counts as endless (default: ${DEFAULT_ROUNDS})`,
      integerFrom(1, MOST_ROUNDS),
    )
    .option(
      '--canary-wait <seconds>',
      'for a reply while the canary keeps silent (default: --timeout; 35 for duadp-node)',
      numberFrom(0.001, 600),
    )
    .optionsGroup('Options:');
}

/** Reads the files and the environment that those flags refer to. */
export async function withProbesRead<Flags extends AuditOptions>(flags: Flags): Promise<Flags> {
  const tokens = TOKEN_VARIABLES.flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : []));
  const canaryCert = flags.canaryCert && readText(flags.canaryCert);
  const canaryKey = flags.canaryKey && (await (await import('./key-file.js')).readKey(flags.canaryKey));
  return { ...flags, canaryCert, canaryKey, ...(flags.allowWrites && { credentials: Object.fromEntries(tokens) }) };
}
