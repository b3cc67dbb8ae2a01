import type { Command } from 'commander';
import type { AuditOptions } from '../audit/options.js';

/** The flags of `check` that decide what is sent beyond discovery. */
export function addProbeFlags(command: Command): Command {
  return command
    .optionsGroup('Probes:')
    .option('--no-endpoints', 'do not probe the MCP, A2A and skill endpoints behind entries')
    .option('--no-queries', 'do not send mesh queries')
    .option('--allow-writes', 'publish test resources to a DUADP node, and remove them')
    .option('--probe-limits', 'send one small burst, to look for rate limiting')
    .optionsGroup('Options:');
}

/** Reads the files and the environment that those flags refer to. */
export async function withProbesRead<Flags extends AuditOptions>(flags: Flags): Promise<Flags> {
  return flags;
}
