import { statSync } from 'node:fs';
import { join } from 'node:path';
import { canonicalJson } from '../base/canonical.js';
import { digestOfFile, fileError, readBytes } from '../base/files.js';
import { quote } from '../base/secrets.js';
import { isObject, type JsonObject, listAt, remember, textAt } from '../base/values.js';
import { parseSigned } from '../model/input-size.js';
import { fault } from '../model/problems.js';
import { answerOf, type VerificationAnswer } from './verification.js';

export const SUMMARY_FILE = 'summary.json';

/** Anyone can sign a summary, so it does not get to name any other file of the reader's. */
const DOWNLOAD_PATH = /^data\/[a-z][a-z.]*$/;

/** The JSON object in a file, unless it has none or could be read in two ways. */
export function objectIn(path: string): JsonObject | undefined {
  const { document } = parseSigned(readBytes(path));
  return isObject(document?.value) && document.duplicateKeys().length === 0 ? document.value : undefined;
}

/** Whether two summaries say the same, whoever has signed them. */
export function isSameSummary(one: object, other: object = {}): boolean {
  return canonicalJson({ ...one, proof: undefined }) === canonicalJson({ ...other, proof: undefined });
}

/** Undefined when there is no such file. */
async function holds(path: string, test: (path: string) => boolean | Promise<boolean>): Promise<boolean | undefined> {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() ? await test(path) : undefined;
  } catch (error) {
    throw error instanceof Error && 'syscall' in error ? fileError('read', path, error) : error;
  }
}

/** Compares a site's figures and downloads with a signed summary. Only when all are there is the answer a pass. */
export async function filesAnswer(summary: JsonObject, folder?: string): Promise<VerificationAnswer> {
  if (folder === undefined) return { outcome: 'not-asked', message: 'no folder was given, so no file was compared' };
  const seen: [file: string, matches?: boolean][] = [
    [SUMMARY_FILE, await holds(join(folder, SUMMARY_FILE), (path) => isSameSummary(summary, objectIn(path)))],
  ];
  const digests = new Map<string, Promise<string>>();
  for (const download of listAt(summary, 'downloads')) {
    const file = textAt(download, 'file') ?? '';
    const matches = async (path: string): Promise<boolean> =>
      (await remember(digests, path, () => digestOfFile(path))) === textAt(download, 'sha256');
    seen.push(DOWNLOAD_PATH.test(file) ? [file, await holds(join(folder, file), matches)] : [quote(file)]);
  }
  const [same, changed, missing] = [true, false, undefined].map((wanted) =>
    seen.flatMap(([file, matches]) => (matches === wanted ? file : [])).join(', '),
  );
  if (changed) return answerOf(fault('file-differs', `not as signed: ${changed}`));
  if (!missing) return answerOf(undefined, `as signed: ${same}`);
  const message = `not beside it, so not compared: ${missing}${same && `; as signed: ${same}`}`;
  return { outcome: 'not-asked', message };
}
