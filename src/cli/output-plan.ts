import { accessSync, constants, existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { UsageError } from '../base/errors.js';
import { fileError, requireReplaceable } from '../base/files.js';
import { sha256 } from '../base/values.js';
import { FORMATS, type Format } from '../render/formats.js';

/** One thing to write: a format, for some of the targets, to a file or else to stdout. */
export interface Output {
  format: Format;
  file?: string;
  targets: string[];
}

export const FORMAT_NAMES = Object.keys(FORMATS) as Format[];
export const EACH_TARGET = '{target}';

/** A plain domain stays as it is. Any other name gets a digest, so that two targets never share a file. */
function fileNameOf(target: string): string {
  if (/^[a-z0-9_][a-z0-9_.-]{0,199}$/.test(target)) return target;
  const readable = target.replace(/^https?:\/\//, '').replace(/[^\w.-]+/g, '_');
  return `${readable.replace(/^[.-]+/, '').slice(0, 100) || 'input'}-${sha256(target).slice(0, 8)}`;
}

export function fileFor(pattern: string, target: string): string {
  return pattern.replaceAll(EACH_TARGET, fileNameOf(target));
}

function readFormat(text: string): Omit<Output, 'targets'> {
  const [name = '', ...rest] = text.split('=');
  const format = FORMAT_NAMES.find((known) => known === name.trim().toLowerCase());
  if (!format) throw new UsageError(`--format: "${name}" is not one of ${FORMAT_NAMES.join(', ')}`);
  if (rest.length > 0 && rest.join('=') === '') throw new UsageError(`--format ${format}= needs a file name`);
  return { format, file: rest.join('=') || undefined };
}

function formatByExtension(file: string): Format {
  const endsWith = (extension: string): boolean => file.toLowerCase().endsWith(extension);
  return FORMAT_NAMES.findLast((name) => FORMATS[name].extensions.some(endsWith)) ?? 'text';
}

export function planOutputs(targets: string[], formats: string[] = [], out?: string): Output[] {
  const asked = formats.map(readFormat);
  const unplaced = asked.filter(({ file }) => file === undefined);
  if (out !== undefined && unplaced.length === 0) asked.push({ format: formatByExtension(out) });
  const placed = asked.map(({ format, file = out }) => ({ format, file: file === '-' ? undefined : file }));
  if (unplaced.length > 1 || placed.filter(({ file }) => file === undefined).length > 1) {
    throw new UsageError(
      'only one format can go to stdout or --out; give the others a file, as in --format json=a.json',
    );
  }
  if (out === undefined && placed.every(({ file }) => file)) placed.push({ format: 'text', file: undefined });
  return placed.flatMap(({ format, file }) =>
    file?.includes(EACH_TARGET)
      ? targets.map((target) => ({ format, file: fileFor(file, target), targets: [target] }))
      : { format, file, targets },
  );
}

/** Where a path leads through links, whether or not it exists yet. */
function realPathOf(path: string): string {
  const full = resolve(path);
  return existsSync(full) ? realpathSync(full) : join(realPathOf(dirname(full)), basename(full));
}

/** Case is ignored, as it is by the usual file systems of macOS and Windows. */
const identityOf = (path: string): string => realPathOf(path).toLowerCase();

function requireWritable(file: string): void {
  try {
    const existing = statSync(file, { throwIfNoEntry: false });
    if (existing?.isDirectory() || /[\\/]$/.test(file)) throw new Error('it is a directory');
    if (existing && !existing.isFile()) return;
    let folder = dirname(realPathOf(file));
    while (!existsSync(folder)) folder = dirname(folder);
    if (!statSync(folder).isDirectory()) throw new Error('a file is in the way');
    accessSync(folder, constants.W_OK);
  } catch (error) {
    throw fileError('write', file, error);
  }
}

/** Refuses, before any work is done, files that cannot be written or that would replace an input or each other. */
export function requireSeparateFiles(outputs: string[], inputs: string[]): void {
  const isRegular = (path: string): boolean => !existsSync(path) || statSync(path).isFile();
  const read = new Set(inputs.filter(isRegular).map(identityOf));
  const written: string[] = [];
  for (const file of outputs) {
    if (file === '') throw new UsageError('--out needs a file name');
    requireWritable(file);
    if (!isRegular(file)) continue;
    const identity = identityOf(file);
    if (read.has(identity)) throw new UsageError(`${file} is an input of this run, so it cannot be an output too`);
    requireReplaceable(file);
    if (written.some((other) => `${other}/`.startsWith(`${identity}/`) || identity.startsWith(`${other}/`))) {
      throw new UsageError(`two outputs would be written to ${file}`);
    }
    written.push(identity);
  }
}
