import { isIP } from 'node:net';
import { hostOf, parseWebUrl } from '../base/names.js';
import type { Preview } from '../model/preview.js';
import type { Report } from '../model/report.js';
import { nonPublicKind } from '../net/address-guard.js';
import { isLocalhost } from '../net/lookup.js';

export const RECORDS_HEADING = 'DNS records to publish';

/** Says that a report is a preview, and of what. */
export function previewNotice({ source, from, dns }: Preview): string {
  const origin = `${source === 'folder' ? 'the folder' : 'the dev server at'} ${from}`;
  const records = dns === 'zone' ? 'DNS from a zone file' : 'DNS assumed';
  return `Preview of ${origin}, with ${records}: it does not show what is deployed, and earns no badge.`;
}

/** Whoever names a server on this machine, and has not set it up as a staging one, is after a preview. */
export function previewHint({ kind, target, run }: Report): string[] {
  const url = kind === 'audit' ? parseWebUrl(target) : undefined;
  if (!url || (url.protocol === 'https:' && run.staging.length > 0)) return [];
  const host = hostOf(url);
  if (!isLocalhost(host) && !(isIP(host) && /^(?:loopback|unspecified)$/.test(nonPublicKind(host) ?? ''))) return [];
  return [`To audit a dev server, name the domain that it is for: assay check DOMAIN --from http://${url.host}`];
}
