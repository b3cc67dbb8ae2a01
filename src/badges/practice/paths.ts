import { UsageError } from '../../base/errors.js';
import type { Badge } from '../../protocols/kit/badges/credential.js';
import { safeFileName } from '../folder.js';
import { hostedUrl } from '../issue.js';
import type { BadgeRecord } from './ledger.js';

export const BADGES = 'badges/';
export const INDEX_PAGE = 'index.html';
export const FIRST_LIST = 'status.json';

export function siteUrlOf(text: string): string {
  if (text.includes('?')) throw new UsageError('--url cannot have a ?query');
  return hostedUrl('--url', text.trim()).replace(/\/*$/, '/');
}

export const encodePath = (path: string): string => path.split('/').map(encodeURIComponent).join('/');

export const urlIn = (site: { url: string }, path: string): string => site.url + encodePath(path);

/** The file that is served at a URL, if that is a plain one under the site. */
export function pathAt(site: { url: string }, url: string): string | undefined {
  const path = url.startsWith(site.url) ? url.slice(site.url.length) : '';
  return /^(?:\.?[\w-][\w.-]*\/)*[\w-][\w.-]*$/.test(path) ? path : undefined;
}

export function folderOf({ domain, profile }: { domain: string; profile: string }): string {
  return `${BADGES}${domain}/${profile}/`;
}

/** The stable paths of a record's agent, with no extension. The first is the one to link to. */
export function stemsOf({ badge, names }: BadgeRecord): [string, ...string[]] {
  return names.map((name) => folderOf(badge.credentialSubject) + name) as [string];
}

/** Where a badge is kept once a later one has its place. */
export function archivePathOf({ id, credentialSubject }: Badge): string {
  return `superseded/${credentialSubject.domain}/${safeFileName(id.replace('urn:uuid:', ''))}.json`;
}

/** With no extension. The digest keeps apart two audits of one second. */
export function reportStemOf(domain: string, observedAt: string, digest: string): string {
  return `reports/${domain}/${observedAt.replaceAll(':', '')}-${digest.slice(0, 8)}`;
}

/** An agent's file name, with a number if another agent of the folder has it. Some file systems ignore case. */
export function freeName(agent: string, neighbours: BadgeRecord[]): string {
  const taken = new Set(neighbours.flatMap(({ names }) => names.map((name) => name.toLowerCase())));
  const wanted = safeFileName(agent);
  for (let count = 1; ; count++) {
    const name = count === 1 ? wanted : `${wanted}-${count}`;
    if (!taken.has(name.toLowerCase())) return name;
  }
}
