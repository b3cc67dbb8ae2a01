import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { type Command, Option } from 'commander';
import { UsageError } from '../../base/errors.js';
import { prettyJson, writeAtomically } from '../../base/files.js';
import { parseTarget } from '../../base/target.js';
import { plural } from '../../base/values.js';
import { EXPORT_FORMATS, type ExportFormat, exportText } from '../../store/export.js';
import type { CrawlSummary } from '../../store/model.js';
import { type CrawlReader, readCrawls } from '../../store/reader.js';
import { integerFrom } from '../flags.js';

interface Flags {
  db: string;
  format?: ExportFormat;
  crawl?: number;
  report?: string;
  out?: string;
}

function storedReport(reader: CrawlReader, crawl: CrawlSummary, typed: string): string {
  const { name } = parseTarget(typed);
  const target = reader.target(crawl.id, name);
  if (!target) throw new UsageError(`crawl ${crawl.id} has no result for ${name}`);
  const report = reader.report(target.id);
  if (!report) throw new UsageError(`${name} is ${target.verdict} (${target.reason}), so no report of it was kept`);
  if (report.containsSecrets) console.error(`assay: this report's evidence holds a secret that ${name} leaked`);
  return prettyJson(report);
}

export function define(command: Command): void {
  command
    .description("write a crawl's results, a row for each domain, or one domain's full report")
    .requiredOption('--db <file>', 'the crawl database; it may be read while a crawl runs')
    .addOption(
      new Option(
        '--format <format>',
        'the form of the rows (default: csv when --out ends in .csv, else jsonl)',
      ).choices(EXPORT_FORMATS),
    )
    .option('--crawl <n>', 'which crawl in the database, counted from 1 (default: the latest)', integerFrom(1))
    .addOption(new Option('--report <domain>', 'its stored report as JSON, with the evidence').conflicts('format'))
    .option('--out <file>', 'write to this file, not to standard output')
    .action((flags: Flags) =>
      readCrawls(flags.db, async (reader) => {
        const crawl = reader.crawl(flags.crawl);
        if (flags.out !== undefined) reader.protectFrom(flags.out);
        const format = flags.format ?? (/\.csv$/i.test(flags.out ?? '') ? 'csv' : 'jsonl');
        const text =
          flags.report === undefined ? exportText(reader, crawl, format) : [storedReport(reader, crawl, flags.report)];
        if (flags.out === undefined) await pipeline(Readable.from(text), process.stdout, { end: false });
        else await writeAtomically(flags.out, text);
        if (crawl.finishedAt || flags.report !== undefined) return;
        const left = plural(crawl.targets - crawl.done, 'target');
        console.error(`assay: crawl ${crawl.id} is not finished; ${left} with no result yet left out`);
      }),
    );
}
