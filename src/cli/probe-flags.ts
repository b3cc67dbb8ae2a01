import type { Command } from 'commander';
import type { AuditOptions } from '../audit/options.js';
import { readText } from '../files.js';

const TOKEN_VARIABLES = ['ASSAY_WRITE_TOKEN', 'ASSAY_SECOND_WRITE_TOKEN'];

/** The flags of `check` that decide what is examined beyond discovery. */
export function addProbeFlags(command: Command): Command {
  return command
    .optionsGroup('Probes:')
    .option('--no-endpoints', 'do not probe the MCP, A2A and skill endpoints behind entries')
    .option('--no-queries', 'do not send mesh queries')
    .option('--manifest <file>', 'compare an OSSA manifest with what is published', (file) => ({
      file,
      text: readText(file),
    }))
    .option(
      '--allow-writes',
      `publish test resources to a DUADP node and remove them, with ${TOKEN_VARIABLES.join(' and ')}`,
    )
    .option('--probe-limits', 'send one small burst, to look for rate limiting')
    .optionsGroup('Options:');
}

/** Reads the files and the environment that those flags refer to. */
export async function withProbesRead<Flags extends AuditOptions>(flags: Flags): Promise<Flags> {
  const tokens = TOKEN_VARIABLES.flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : []));
  return flags.allowWrites ? { ...flags, credentials: Object.fromEntries(tokens) } : flags;
}
