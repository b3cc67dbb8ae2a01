import { type Command, InvalidArgumentError } from 'commander';
import type { AuditOptions } from '../audit/options.js';
import { readText } from '../base/files.js';
import { ALL, DEFAULT_PROTOCOLS } from '../protocols/index.js';

/** For a flag that may be given several times. */
export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** For a flag that may be repeated, or take values divided by commas. */
export function commaList(value: string, earlier: string[] = []): string[] {
  return [...earlier, ...value.split(',').map((item) => item.trim())];
}

/** For a flag whose file the library takes as text, with a name for messages. */
export function namedText(file: string): { file: string; text: string } {
  return { file, text: readText(file) };
}

export function numberFrom(least: number, most = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    const value = /^\d*\.?\d+$/.test(text) ? Number(text) : Number.NaN;
    if (value >= least && value <= most) return value;
    const range = most === Number.MAX_SAFE_INTEGER ? `${least} or more` : `from ${least} to ${most}`;
    throw new InvalidArgumentError(`It takes a number, ${range}.`);
  };
}

export function integerFrom(least: number, most?: number): (text: string) => number {
  return (text) => {
    if (text.includes('.')) throw new InvalidArgumentError('It takes a whole number.');
    return numberFrom(least, most)(text);
  };
}

/** For an argument that may be a domain. None of these endings is a top-level domain. */
export function looksLikeFile(text: string): boolean {
  return /^(?:\.{0,2}\/.*|[^/]*)\.(?:json|ya?ml|txt|csv|html|xml|sarif)$/i.test(text);
}

export const DB_TO_READ = ['--db <file>', 'the crawl database; it may be read while a crawl runs'] as const;
export const WHICH_CRAWL = [
  '--crawl <n>',
  'which crawl in the database, counted from 1 (default: the latest)',
  integerFrom(1),
] as const;

export function addNetworkFlags(command: Command, defaultRate = 10): Command {
  return command
    .optionsGroup('Network:')
    .option('--resolver <host:port>', "DNS resolver; may be repeated (default: the system's)", repeated)
    .option('--ca <file>', "PEM certificates to trust beside Node's own roots")
    .option('--proxy <url>', 'tunnel every request through this HTTP proxy: http://[USER:PASSWORD@]HOST:PORT')
    .option('--trust-anchor <file>', 'DNSSEC trust anchors: DS records in zone-file form')
    .option('--connect-to <rule>', 'HOST1:PORT1:HOST2:PORT2, as in curl; may be repeated', repeated)
    .option('--header <line>', '"Name: value" or @file, for the audited domain only; also from ASSAY_HEADER', repeated)
    .option('--allow-private', 'connect to private, loopback and link-local addresses')
    .option('--timeout <seconds>', 'for one whole request (default: 10)', numberFrom(0.001, 3600))
    .option('--rate <n>', `requests a second to one host; 0 lifts the limit (default: ${defaultRate})`, numberFrom(0))
    .option('--ip-rate <n>', 'requests a second to one address (default: 20)', numberFrom(0))
    .option('--dns-rate <n>', 'questions a second to one resolver (default: 500)', numberFrom(0))
    .optionsGroup('Options:');
}

export function addSuiteFlags(command: Command): Command {
  return command
    .optionsGroup('Checks:')
    .option(
      '--profile <id>',
      `a profile, or ${ALL}; may be repeated (default: ${DEFAULT_PROTOCOLS.map(({ id }) => id).join(', ')})`,
      commaList,
    )
    .option('--only <checks>', 'only these checks, and those they need: ids, prefixes or patterns with *', commaList)
    .option('--skip <checks>', 'leave out these checks', commaList)
    .option('--suite <dir>', 'a folder of your own checks; may be repeated', repeated)
    .option('--at <time>', 'judge expiry at this date or RFC 3339 time')
    .optionsGroup('Options:');
}

export function addRequireFlag(command: Command): Command {
  const about = 'should checks that count as must for a badge and the exit code: ids, prefixes or patterns with *';
  return command.optionsGroup('Checks:').option('--require <checks>', about, commaList).optionsGroup('Options:');
}

export function addAuditorFlag(command: Command): Command {
  return command.option('--auditor <did>', 'an auditor whose signature you recognise; may be repeated', repeated);
}

function headerLines(given: string[] = []): string[] {
  const lines = given.flatMap((line) => (line.startsWith('@') ? readText(line.slice(1)).split(/\r?\n/) : line));
  return [...(process.env.ASSAY_HEADER ?? '').split(/\r?\n/), ...lines].filter((line) => line.trim() !== '');
}

/** Parsed flags as the library takes them: it wants the text of a file, where a flag names the file. */
export function withFilesRead<Flags extends AuditOptions>(flags: Flags): Flags {
  return {
    ...flags,
    ca: flags.ca === undefined ? undefined : readText(flags.ca),
    trustAnchor: flags.trustAnchor === undefined ? undefined : readText(flags.trustAnchor),
    header: headerLines(flags.header),
  };
}
