import { type Command, Option } from 'commander';
import { UsageError } from '../../base/errors.js';
import { isSameFile, prettyJson } from '../../base/files.js';
import { parseTarget } from '../../base/target.js';
import { plural } from '../../base/values.js';
import { EXPORT_FORMATS, type ExportFormat, exportText } from '../../store/export.js';
import type { CrawlSummary } from '../../store/model.js';
import { type CrawlReader, readCrawls } from '../../store/reader.js';
import { DB_TO_READ, WHICH_CRAWL } from '../flags.js';
import { writeOut } from '../streams.js';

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
    .requiredOption(...DB_TO_READ)
    .addOption(
      new Option(
        '--format <format>',
        'the form of the rows (default: csv when --out ends in .csv, else jsonl)',
      ).choices(EXPORT_FORMATS),
    )
    .option(...WHICH_CRAWL)
    .addOption(new Option('--report <domain>', 'its stored report as JSON, with the evidence').conflicts('format'))
    .option('--out <file>', 'write to this file, not to standard output')
    .action((flags: Flags) =>
      readCrawls(flags.db, async (reader) => {
        const crawl = reader.crawl(flags.crawl);
        if (flags.out !== undefined && isSameFile(flags.out, flags.db)) {
          throw new UsageError(`${flags.out} is the database; write to another file`);
        }
        const format = flags.format ?? (/\.csv$/i.test(flags.out ?? '') ? 'csv' : 'jsonl');
        const text =
          flags.report === undefined ? exportText(reader, crawl, format) : [storedReport(reader, crawl, flags.report)];
        await writeOut(text, flags.out);
        if (crawl.finishedAt || flags.report !== undefined) return;
        const left = plural(crawl.targets - crawl.done, 'target');
        console.error(`assay: crawl ${crawl.id} is not finished; ${left} with no result yet left out`);
      }),
    );
}
