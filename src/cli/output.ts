import { type Command, InvalidArgumentError, Option } from 'commander';
import { UsageError } from '../base/errors.js';
import { writeAtomically } from '../base/files.js';
import { plural } from '../base/values.js';
import type { Report } from '../model/report.js';
import { readTier, TIERS, type Tier } from '../model/tiers.js';
import { FORMATS, type Renderer } from '../render/formats.js';
import { FAIL_ON, type FailOn, gate, worstVerdict } from '../render/gate/gate.js';
import { joinedByDomain } from '../render/gate/joined.js';
import type { KnownFailure } from '../render/gate/known.js';
import { gateNotes } from '../render/gate-notes.js';
import { shown } from '../render/shown.js';
import { terminalOf } from '../render/terminal.js';
import { EXIT } from './exit.js';
import { repeated } from './flags.js';
import { FORMAT_NAMES, planOutputs, requireSeparateFiles } from './output-plan.js';

export interface OutputFlags {
  format?: string[];
  out?: string;
  verbose?: boolean;
  failOn?: FailOn;
  minTier?: Tier;
  baseline?: string;
  updateBaseline?: boolean;
}

export function failOnOption(): Option {
  return new Option('--fail-on <level>', 'the weakest level that decides the exit code (default: must)').choices(
    FAIL_ON,
  );
}

function tierFrom(text: string): Tier {
  const tier = readTier(text.trim().toLowerCase());
  if (!tier) throw new InvalidArgumentError(`It takes one of ${TIERS.join(', ')}.`);
  return tier;
}

export function addMinTierFlag(command: Command): Command {
  const about =
    'fail when an agent claims this tier or a higher one, and does not prove this one: org-verified or audited';
  return command.optionsGroup('Output:').option('--min-tier <tier>', about, tierFrom).optionsGroup('Options:');
}

export function addOutputFlags(command: Command): Command {
  return command
    .optionsGroup('Output:')
    .option(
      '--format <name[=file]>',
      `${FORMAT_NAMES.join(', ')}; repeat it with =FILE for several (default: text, or by the extension of --out)`,
      repeated,
    )
    .option('--out <file>', 'write here instead of to stdout; {target} in a file name gives a file for each target')
    .option('--verbose', 'in text, give every finding, note and agent, with none folded')
    .addOption(failOnOption())
    .option('--baseline <file>', 'known failures, which do not count towards the exit code; a stale one does')
    .option('--update-baseline', 'write what fails now to the baseline, and remove what is fixed')
    .optionsGroup('Options:');
}

/** Reads the baseline now. The function that it gives has the entries to judge by, once any update is written. */
async function openBaseline(flags: OutputFlags): Promise<(reports: Report[]) => Promise<KnownFailure[]>> {
  const { baseline: file, updateBaseline, failOn = 'must' } = flags;
  if (file === undefined && updateBaseline) throw new UsageError('--update-baseline needs --baseline FILE');
  if (file === undefined) return async () => [];
  if (file === '') throw new UsageError('--baseline needs a file name');
  const { baselineText, readBaseline, updatedBaseline } = await import('../render/gate/baseline.js');
  const earlier = readBaseline(file, { mayBeMissing: updateBaseline });
  return async (reports) => {
    if (!updateBaseline) return earlier;
    const known = updatedBaseline(earlier, reports, failOn);
    await writeAtomically(file, baselineText(known));
    console.error(`assay: ${shown(file)} now holds ${plural(known.length, 'known failure')}`);
    return known;
  };
}

/**
 * Checks the output flags before any work is done. The function that it gives writes the reports and sets the exit code.
 * `targets` are the reports' `target`s to come, and `inputs` are the files that no output may replace.
 */
export async function prepareOutput(
  flags: OutputFlags,
  targets: string[],
  inputs: (string | undefined)[] = [],
): Promise<(reports: Report[]) => Promise<void>> {
  const { verbose } = flags;
  const outputs = planOutputs(targets, flags.format, flags.out);
  const baseline = await openBaseline(flags);
  const updated = flags.updateBaseline ? flags.baseline : undefined;
  requireSeparateFiles(
    [...outputs.map(({ file }) => file), updated].filter((file) => file !== undefined),
    [...inputs, updated ? undefined : flags.baseline].filter((file) => file !== undefined),
  );
  return async (reports) => {
    const known = await baseline(reports);
    const runs = reports.map((report) => gate(report, flags.failOn, known, reports, flags.minTier));
    process.exitCode = EXIT[worstVerdict(runs.map(({ status }) => status))];
    // Files come first, as the run ends at once if a reader of stdout goes away.
    for (const { format, file, targets: own } of outputs.toSorted((a, b) => +!a.file - +!b.file)) {
      const render: Renderer = await FORMATS[format].load();
      const named = runs.filter(({ report }) => own.includes(report.target));
      // What `lint` reads from stdin or an argument has a name of its own.
      const unnamed = runs.filter(({ report }) => !targets.includes(report.target));
      const chosen = own === targets ? runs : named.length > 0 ? named : unnamed;
      // An input that `lint` could not read has no report.
      if (chosen.length === 0) continue;
      const listed = format === 'json' ? chosen : joinedByDomain(chosen);
      if (file === undefined) process.stdout.write(render(listed, { ...terminalOf(process.stdout), verbose }));
      else await writeAtomically(file, render(listed, { verbose }));
    }
    if (outputs.every(({ file }) => file)) {
      for (const gated of joinedByDomain(runs)) {
        const { target, verdict } = gated.report;
        for (const line of [`${target}: ${verdict}`, ...gateNotes(gated)]) console.error(`assay: ${shown(line)}`);
      }
    }
  };
}
