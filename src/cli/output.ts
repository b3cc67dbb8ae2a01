import { type Command, Option } from 'commander';
import { type FailOn, gate, worstVerdict } from '../ci/gate.js';
import { writeAtomically } from '../files.js';
import { FORMATS, type Renderer } from '../render/formats.js';
import { shown } from '../render/shown.js';
import { terminalOf } from '../render/terminal.js';
import type { Report } from '../report/report.js';
import { EXIT } from './exit.js';
import { repeated } from './flags.js';
import { FORMAT_NAMES, planOutputs, requireSeparateFiles } from './output-plan.js';

export interface OutputFlags {
  format?: string[];
  out?: string;
  failOn?: FailOn;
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
    .addOption(
      new Option('--fail-on <level>', 'the weakest level that decides the exit code (default: must)').choices([
        'must',
        'should',
      ]),
    )
    .optionsGroup('Options:');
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
  const outputs = planOutputs(targets, flags.format, flags.out);
  requireSeparateFiles(
    outputs.flatMap(({ file }) => file ?? []),
    inputs.filter((file) => file !== undefined),
  );
  return async (reports) => {
    const runs = reports.map((report) => gate(report, flags.failOn));
    process.exitCode = EXIT[worstVerdict(runs.map(({ status }) => status))];
    // Files come first, as the run ends at once if a reader of stdout goes away.
    for (const { format, file, targets: own } of outputs.toSorted((a, b) => +!a.file - +!b.file)) {
      const render: Renderer = await FORMATS[format].load();
      const chosen = own === targets ? runs : runs.filter(({ report }) => own.includes(report.target));
      if (file === undefined) process.stdout.write(render(chosen, terminalOf(process.stdout)));
      else await writeAtomically(file, render(chosen, {}));
    }
    if (outputs.every(({ file }) => file)) {
      for (const { target, verdict } of reports) console.error(`assay: ${shown(target)}: ${verdict}`);
    }
  };
}
