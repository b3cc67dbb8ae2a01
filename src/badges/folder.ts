import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { UsageError } from '../base/errors.js';
import { fileError, prettyJson, writeAtomically } from '../base/files.js';
import { type JsonObject, remember, textAt } from '../base/values.js';
import { readJsonFile } from '../engine/read-report.js';
import { agentOf, type Badge, badgeFault } from '../protocols/kit/badges/credential.js';
import type { IssuedBadge } from './issue.js';
import { showsBadges } from './shown.js';

const LONGEST_NAME = 100;
export const SUPERSEDED = 'superseded';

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

type HeldFile = { name: string; badge?: Badge };

function badgeAt(path: string): Badge | undefined {
  try {
    const value = readJsonFile(path);
    return badgeFault(value) ? undefined : (value as Badge);
  } catch {
    return undefined;
  }
}

function filesIn(directory: string): HeldFile[] {
  const names = existsSync(directory) ? readdirSync(directory) : [];
  return names.map((name) => ({ name, badge: name.endsWith('.json') ? badgeAt(join(directory, name)) : undefined }));
}

/** The badges that these replaced, as far as their folders hold them. A list of 0.1.0 does not say whose each place is. */
export function supersededBy(files: string[], now: number): Badge[] {
  const keyOf = (badge: Badge): string => `${agentOf(badge)} ${badge.credentialStatus.statusListCredential}`;
  const folders = new Map<string, Badge[]>();
  return files.flatMap((file) => {
    const [badge, home] = [badgeAt(file), dirname(realpathSync(file))];
    const isCurrent = basename(home) !== SUPERSEDED;
    const folder = isCurrent ? join(home, SUPERSEDED) : home;
    const earlier = remember(folders, folder, () => filesIn(folder).flatMap((held) => held.badge ?? []));
    return earlier.filter((old) => {
      if (!badge || keyOf(old) !== keyOf(badge) || Date.parse(old.validUntil) <= now) return false;
      return old.validFrom < badge.validFrom || (isCurrent && old.validFrom === badge.validFrom);
    });
  });
}

/** The files of `badge issue`. Nothing is overwritten but the status list and the files of a badge that is renewed. */
export class BadgeFolder {
  /** By lower-case name, as some file systems ignore case. Undefined for a file that holds no badge. */
  private readonly files = new Map<string, HeldFile>();
  private isNewList = false;
  /** What the auditor should know about the files that were written. */
  readonly warnings: string[] = [];

  constructor(
    private readonly directory: string,
    private readonly statusFile: string,
  ) {
    try {
      for (const file of filesIn(directory)) this.files.set(file.name.toLowerCase(), file);
    } catch (error) {
      throw fileError('use the folder', directory, error);
    }
    const isListHere = resolve(dirname(statusFile)) === resolve(directory);
    const reserved = ['status.json', ...(isListHere ? [basename(statusFile)] : [])];
    for (const name of reserved) this.files.set(name.toLowerCase(), { name });
  }

  readStatusList(): unknown {
    this.isNewList = !existsSync(this.statusFile);
    return this.isNewList ? undefined : readJsonFile(this.statusFile);
  }

  /** The paths of the badges. The list goes first, so that no badge ever holds a place that it does not record. */
  async write(
    badges: IssuedBadge[],
    statusList: JsonObject,
    writeList: (list: JsonObject) => Promise<void>,
  ): Promise<string[]> {
    this.requireNoEarlierList(textAt(statusList, 'id'));
    await writeList(statusList);
    const paths: string[] = [];
    for (const { badge, svg, snippet } of badges) {
      const { stem, earlier } = this.claimName(badge);
      // The publisher shows the earlier badge until it deploys again, so that one stays valid.
      const kept =
        earlier && join(this.directory, SUPERSEDED, `${stem}.${earlier.credentialStatus.statusListIndex}.json`);
      if (kept) {
        await writeAtomically(kept, prettyJson(earlier));
        this.warnings.push(
          `the earlier badge is now ${kept}; it stays valid until it expires, or it or a later one is revoked`,
        );
      }
      const path = join(this.directory, `${stem}.json`);
      await writeAtomically(path, prettyJson(badge));
      await writeAtomically(join(this.directory, `${stem}.svg`), svg);
      if (showsBadges(badge.credentialSubject.profile)) {
        await writeAtomically(join(this.directory, 'trust', `${stem}.json`), prettyJson(snippet));
      }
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
