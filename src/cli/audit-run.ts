import type { Command } from 'commander';
import { AuditStopped } from '../audit/auditor.js';
import type { AuditOptions } from '../audit/options.js';
import { plainText } from '../base/plain-text.js';
import { stopOnSignal } from './exit.js';

/** Every file that a flag names for reading, but for the flags in `except`. */
export function inputsOf(command: Command, except: string[] = []): string[] {
  const { header = [], manifest, zone } = command.opts<AuditOptions>();
  const named = command.options
    .filter((option) => option.flags.endsWith('<file>') && !['out', 'baseline', ...except].includes(option.name()))
    .map((option): unknown => command.getOptionValue(option.attributeName()));
  const files = [
    ...named,
    ...header.filter((line) => line.startsWith('@')).map((line) => line.slice(1)),
    manifest?.file,
    zone?.file,
  ];
  return files.filter((value) => typeof value === 'string');
}

/** An audit that writes must outlive Ctrl-C, to take back what it wrote. */
function stopAfterCleanUp(): AbortSignal {
  const controller = new AbortController();
  stopOnSignal(controller);
  controller.signal.onabort = () => console.error('assay: removing what was written; Ctrl-C again ends at once');
  return controller.signal;
}

/** Runs a command's audits, and says what one that was stopped may have left on its server. */
export async function runAudits(
  { allowWrites }: AuditOptions,
  work: (stop?: AbortSignal) => Promise<void>,
): Promise<void> {
  const stop = allowWrites ? stopAfterCleanUp() : undefined;
  try {
    await work(stop);
  } catch (error) {
    if (!(error instanceof AuditStopped)) throw error;
    for (const line of [...error.notes, error.message]) console.error(`assay: ${plainText(line)}`);
    process.exitCode = stop?.reason;
  }
}
