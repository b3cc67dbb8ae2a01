import { canonicalJson } from '../../base/canonical.js';
import { LIMITS } from '../../base/limits.js';
import { canonicalUrl, hostOf, normaliseDomain, parseUrl } from '../../base/names.js';
import { member, textAt } from '../../base/values.js';
import type { Subject } from '../../engine/facts.js';
import { type Problem, pastLimit } from '../../model/problems.js';
import type { Link } from '../../model/report.js';
import { urlProblem } from '../../observe/fetch.js';
import { itemsOf, subjectAt } from '../kit/documents.js';
import { AI_CATALOG, ARD, type Edition } from './locators.js';

/** A catalog or one of its entries, with what it takes from the file that holds it. */
export interface Listing {
  subject: Subject;
  edition: Edition;
  /** What relative URLs are resolved against. A local file has none. */
  base?: string;
  /** Only robots.txt leads to its file. */
  isMapped?: boolean;
}

export type Kind = 'a2a' | 'mcp' | 'skill' | 'catalog' | 'registry' | 'resource';

const KINDS: [Kind, RegExp][] = [
  ['a2a', /^application\/a2a-agent-card\+json\b/i],
  ['mcp', /^application\/mcp-server(?:-card)?\+json\b/i],
  ['skill', /^application\/(?:agent-skills|ai-skill)\b|^text\/markdown\s*;.*urn:air:agent-skills/i],
  ['catalog', /^application\/ai-catalog\+json\b/i],
  ['registry', /^application\/ai-registry\b/i],
];

export function kindOf({ subject }: Listing): Kind {
  const type = textAt(subject.value, 'type') ?? '';
  return KINDS.find(([, pattern]) => pattern.test(type))?.[0] ?? 'resource';
}

export function urlOf({ subject, base }: Listing): string | undefined {
  const written = textAt(subject.value, 'url');
  return written && (/^\.{0,2}\//.test(written) ? (parseUrl(written, base)?.href ?? written) : written);
}

/** The same for entries that list one release of one artifact, however they describe it. */
export function releaseOf({ subject: { value } }: Listing): string | undefined {
  return canonicalJson(['identifier', 'version', 'type', 'url', 'data'].map((name) => member(value, name) ?? null));
}

/** The files' entries, and those of the catalogs that they hold inline. The media type makes those AI Catalogs. */
export function unfold(files: Listing[]): { catalogs: Listing[]; items: Listing[]; gap?: Problem } {
  const catalogs = [...files];
  const items: Listing[] = [];
  let gap: Problem | undefined;
  const room = LIMITS.entries * files.length;
  for (const holder of catalogs) {
    const listed = itemsOf([holder.subject], 'entries');
    const kept = listed.subjects.slice(0, room - items.length);
    gap ??= listed.gap ?? (kept.length < listed.subjects.length ? pastLimit('entries', 'the inline catalogs') : gap);
    for (const subject of kept) {
      const item = { ...holder, subject };
      items.push(item);
      if (kindOf(item) === 'catalog' && member(subject.value, 'data') !== undefined)
        catalogs.push({ ...holder, subject: subjectAt(subject, 'data'), edition: 'ai-catalog' });
    }
  }
  return { catalogs, items, gap };
}

/** A catalog at a well-known path is audited as its domain, which reads both paths. */
function targetAt(url: URL): string {
  const isWellKnown = [ARD, AI_CATALOG].some(({ path }) => url.href === `https://${url.hostname}${path}`);
  return (isWellKnown && normaliseDomain(hostOf(url))) || canonicalUrl(url);
}

/** The nested catalogs that are given by URL and those in `mapped`, less those in `own`. */
export function linksIn(items: Listing[], mapped: string[], own: string[]): { links: Link[]; omittedLinks: number } {
  const links = new Map<string, Link>();
  const add = (url: string | undefined, written?: string): void => {
    if (!url || urlProblem(url)) return;
    const target = targetAt(new URL(url));
    links.set(target, { kind: 'peer', target, declared: written ?? url });
  };
  for (const url of mapped) add(url);
  for (const item of items) if (kindOf(item) === 'catalog') add(urlOf(item), textAt(item.subject.value, 'url'));
  for (const target of own) links.delete(target);
  const kept = [...links.values()].slice(0, LIMITS.linksPerNode);
  return { links: kept, omittedLinks: links.size - kept.length };
}
