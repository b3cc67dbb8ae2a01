import { existsSync, realpathSync } from 'node:fs';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import type { SiteOptions } from '../badges/practice/practice.js';
import { UsageError } from '../base/errors.js';
import { repeated } from './flags.js';
import { type KeyFlags, signerFrom } from './signing.js';

export type SiteFlags = KeyFlags & Omit<SiteOptions, 'signer'>;

export const SITE = ['--site <dir>', 'the folder that is your static site, and your ledger'] as const;
export const SITE_URL = ['--url <url>', 'where you serve that folder; a site remembers it'] as const;
export const EARLIER_KEY = [
  '--earlier-key <did>',
  'the did:key of a key that you signed with before; may be repeated',
  repeated,
] as const;

/** By its name or through links: a web server would follow either. */
function isInside(folder: string, file: string): boolean {
  const spellings = (path: string): string[] => [resolve(path), ...(existsSync(path) ? [realpathSync(path)] : [])];
  const ways = spellings(folder).flatMap((from) => spellings(file).map((to) => relative(from, to)));
  return ways.some((way) => way.split(sep)[0] !== '..' && !isAbsolute(way));
}

/** `unpublished` are the files of this run, beside the key, that are not for the public. */
export async function siteFrom<Flags extends SiteFlags>(
  flags: Flags,
  unpublished: string[] = [],
): Promise<Flags & SiteOptions> {
  if (flags.site.trim() === '') throw new UsageError('--site needs the name of a folder');
  const exposed = [flags.key, ...unpublished].find((file) => isInside(flags.site, file));
  if (exposed) throw new UsageError(`${exposed} is inside ${flags.site}, all of which is published; keep it elsewhere`);
  return { ...flags, signer: await signerFrom(flags) };
}
