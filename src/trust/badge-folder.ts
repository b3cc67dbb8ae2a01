import { existsSync, mkdirSync, readdirSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { codeOf, UsageError } from '../errors.js';
import { fileError, prettyJson, writeAtomically } from '../files.js';
import { STATUS_LIST } from '../irreplaceable.js';
import { readJsonFile } from '../report/read.js';
import { type JsonObject, textAt } from '../values.js';
import { type Badge, badgeFault } from './credential.js';
import type { IssuedBadge } from './issue.js';

const LONGEST_NAME = 100;

/** An agent's name as a file name that stays in its folder, is not hidden, and is no device on Windows. */
export function safeFileName(name: string): string {
  const safe = [
    ...name
      .normalize('NFC')
      .replace(/[^\p{L}\p{N}_.-]+/gu, '-')
      .replace(/^[.-]+/, ''),
  ];
  while (Buffer.byteLength(safe.join('')) > LONGEST_NAME) safe.length = Math.min(safe.length - 1, LONGEST_NAME);
  const stem = safe.join('').replace(/[.-]+$/, '') || 'agent';
  return /^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)/i.test(stem) ? `_${stem}` : stem;
}

/** Two runs that read one list and both wrote it would lose a revocation. A run that writes nothing leaves nothing. */
export async function whileLocked(file: string, work: () => Promise<void>): Promise<void> {
  const lock = `${file}.lock`;
  let made: string | undefined;
  try {
    made = mkdirSync(dirname(lock), { recursive: true });
    writeFileSync(lock, '', { flag: 'wx' });
  } catch (error) {
    if (codeOf(error) !== 'EEXIST' || !existsSync(lock)) throw fileError('write', file, error);
    throw new UsageError(`another run is updating ${file}; if none is, remove ${lock}`);
  }
  try {
    await work();
  } finally {
    rmSync(lock, { force: true });
    if (made && readdirSync(dirname(lock)).length === 0) rmdirSync(dirname(lock));
  }
}

function badgeAt(path: string): Badge | undefined {
  try {
    const value = readJsonFile(path);
    return badgeFault(value) ? undefined : (value as Badge);
  } catch {
    return undefined;
  }
}

const agentOf = ({ credentialSubject: { domain, profile, identity } }: Badge): string =>
  `${domain} ${profile} ${identity}`;

/** The files of `badge issue`. Nothing is overwritten but the status list and the files of a badge that is renewed. */
export class BadgeFolder {
  /** By lower-case name, as some file systems ignore case. Undefined for a file that holds no badge. */
  private readonly files = new Map<string, { name: string; badge?: Badge }>();
  private isNewList = false;
  /** What the auditor should know about the files that were written. */
  readonly warnings: string[] = [];

  constructor(
    private readonly directory: string,
    private readonly statusFile: string,
  ) {
    try {
      for (const name of existsSync(directory) ? readdirSync(directory) : []) {
        this.files.set(name.toLowerCase(), {
          name,
          badge: name.endsWith('.json') ? badgeAt(join(directory, name)) : undefined,
        });
      }
    } catch (error) {
      throw fileError('use the folder', directory, error);
    }
    const reserved = [
      'status.json',
      ...(resolve(dirname(statusFile)) === resolve(directory) ? [basename(statusFile)] : []),
    ];
    for (const name of reserved) this.files.set(name.toLowerCase(), { name });
  }

  readStatusList(): unknown {
    this.isNewList = !existsSync(this.statusFile);
    return this.isNewList ? undefined : readJsonFile(this.statusFile);
  }

  /** The paths of the badges. The list goes first, so that no badge ever holds a place that it does not record. */
  async write(badges: IssuedBadge[], statusList: JsonObject): Promise<string[]> {
    this.requireNoEarlierList(textAt(statusList, 'id'));
    await writeAtomically(this.statusFile, prettyJson(statusList), STATUS_LIST);
    const paths: string[] = [];
    for (const { badge, svg, snippet } of badges) {
      const { stem, earlier } = this.claimName(badge);
      // The earlier badge is valid until it expires, and revoking it takes its file.
      const kept =
        earlier && join(this.directory, 'superseded', `${stem}.${earlier.credentialStatus.statusListIndex}.json`);
      if (kept) {
        await writeAtomically(kept, prettyJson(earlier));
        this.warnings.push(`the earlier badge is now ${kept}; it stays valid until it expires or that file is revoked`);
      }
      const path = join(this.directory, `${stem}.json`);
      await writeAtomically(path, prettyJson(badge));
      await writeAtomically(join(this.directory, `${stem}.svg`), svg);
      await writeAtomically(join(this.directory, 'trust', `${stem}.json`), prettyJson(snippet));
      paths.push(path);
    }
    return paths;
  }

  /** A fresh list at the URL of an earlier one would bring its revoked badges back. */
  private requireNoEarlierList(url: string | undefined): void {
    if (!this.isNewList) return;
    const onIt = [...this.files.values()].find(({ badge }) => badge?.credentialStatus.statusListCredential === url);
    if (onIt)
      throw new UsageError(`${onIt.name} is already on the list at ${url}; save that list as ${this.statusFile} first`);
    this.warnings.push(
      `${this.statusFile} is a NEW status list. If one is already served at ${url}, serving this would undo its revocations: issue again with that one as --status`,
    );
  }

  private claimName(badge: Badge): { stem: string; earlier?: Badge } {
    const wanted = safeFileName(badge.credentialSubject.name);
    for (let count = 1; ; count++) {
      const stem = count === 1 ? wanted : `${wanted}-${count}`;
      const key = stem.toLowerCase();
      const held = this.files.get(`${key}.json`);
      const isRenewal = held?.badge && held.name === `${stem}.json` && agentOf(held.badge) === agentOf(badge);
      const isTaken = held || this.files.has(`${key}.svg`) || existsSync(join(this.directory, 'trust', `${stem}.json`));
      if (!isRenewal && isTaken) continue;
      this.files.set(`${key}.json`, { name: `${stem}.json` });
      return { stem, earlier: held?.badge };
    }
  }
}
