import robotsParser from 'robots-parser';
import { canonicalUrl, parseUrl } from '../../base/names.js';
import { TOOL } from '../../base/package.js';
import { DAY } from '../../base/time.js';
import type { HttpOutcome, HttpRequest, HttpResponse } from '../../model/exchange.js';
import { urlProblem } from '../../observe/fetch.js';
import { ROBOTS_REQUEST } from '../../observe/robots.js';
import { pageElsewhere } from './redirects.js';

/** RFC 9309 asks a crawler to follow at least five redirects. */
const REDIRECTS = 5;

/** Most origins are asked once, so a small cache serves the few that many targets share. */
const CACHED_ORIGINS = 2000;
const CACHED_BYTES = 2 ** 21;

/** Its type declarations do not fit `module: nodenext`. */
const parseRobots = robotsParser as unknown as typeof robotsParser.default;

/**
 * What an origin's robots.txt allows or, when it could not be read, the outcome of every request there. `skimmed`: a
 * page stood in its place, and was not read to the end. Such rules serve only requests that skim.
 */
export type Rules = { allows(url: string): boolean; bytes: number; skimmed?: true } | { refusal: HttpOutcome };

const NO_RULES: Rules = { allows: () => true, bytes: 0 };

/** RFC 9309, section 2.2.2: an unreserved character is the same whether or not it is percent-encoded. */
function unescaped(text: string): string {
  return text.replace(/%[2-7][\da-f]/gi, (code) => {
    const character = String.fromCharCode(Number.parseInt(code.slice(1), 16));
    return /[\w.~-]/.test(character) ? character : code;
  });
}

/** RFC 9309, section 2.2.4: no other line may end a group. The parser would let any, such as `Sitemap:`, do so. */
const GROUP_LINE = /^\s*(?:user-agent|allow|disallow)\s*:/i;

function rulesIn(origin: string, { body, oversized, skimmed }: HttpResponse): Rules {
  const lines = body.toString().split(/[\r\n]+/);
  // Half a rule would match more than the whole one does.
  if (oversized || skimmed) lines.pop();
  const text = lines.filter((line) => GROUP_LINE.test(line)).join('\n');
  if (!/disallow/i.test(text)) return NO_RULES;
  const robots = parseRobots(`${origin}/robots.txt`, unescaped(text));
  return { allows: (url) => robots.isAllowed(unescaped(url), TOOL.name) !== false, bytes: body.length };
}

/** By RFC 9309: a 4xx means no rules, and a server that fails or cannot be reached means that nothing may be asked. */
export async function fetchRules(
  origin: string,
  send: (request: HttpRequest) => Promise<HttpOutcome>,
  skims?: boolean,
): Promise<Rules> {
  const unreachable = (why: string): Rules => {
    const message = `not asked: ${origin}/robots.txt ${why}, so what it allows is not known`;
    return { refusal: { failure: { code: 'robots-unreachable', message } } };
  };
  let url = `${origin}/robots.txt`;
  for (let hops = 0; hops <= REDIRECTS; hops++) {
    const outcome = await send({ ...ROBOTS_REQUEST, url, skims });
    const { response, failure } = outcome;
    if (!response) {
      // A fault in the way to the origin is that of every request there. A fault in this one reply is not.
      const isOfReply = hops > 0 || failure?.code === 'bad-http' || failure?.code === 'bad-compression';
      return isOfReply ? unreachable(`could not be read (${failure?.message})`) : { refusal: outcome };
    }
    const { status, headers } = response;
    if (status >= 500 || status === 429) return unreachable(`answers ${status}`);
    if (status < 300) return { ...rulesIn(origin, response), skimmed: response.skimmed };
    if (skims && pageElsewhere(url, response)) return { ...NO_RULES, skimmed: true };
    const next = status < 400 ? parseUrl(headers.location, url) : undefined;
    if (!next) return NO_RULES;
    if (urlProblem(next.href)) return unreachable('redirects to a place that is not HTTPS');
    url = canonicalUrl(next);
  }
  return NO_RULES;
}

interface Cached {
  rules: Promise<Rules>;
  until: number;
  bytes: number;
}

/** The rules of recently asked origins. A failure may be that of one visit alone, so it is not shared; nor is a skim. */
export class RobotsCache {
  /** Least recently used first. */
  private readonly entries = new Map<string, Cached>();
  private bytes = 0;

  async get(key: string, fetch: () => Promise<Rules>): Promise<Rules> {
    const cached = this.entries.get(key);
    if (cached && cached.until > Date.now()) {
      this.entries.delete(key);
      this.entries.set(key, cached);
      const rules = await cached.rules;
      if ('allows' in rules && !rules.skimmed) return rules;
    }
    this.drop(key);
    const entry = { rules: fetch(), until: Date.now() + DAY, bytes: 0 };
    this.entries.set(key, entry);
    const rules = await entry.rules;
    if (this.entries.get(key) !== entry) return rules;
    if ('allows' in rules && !rules.skimmed) entry.bytes = rules.bytes;
    else this.drop(key);
    this.bytes += entry.bytes;
    for (const oldest of this.entries.keys()) {
      if (this.entries.size <= CACHED_ORIGINS && this.bytes <= CACHED_BYTES) break;
      this.drop(oldest);
    }
    return rules;
  }

  private drop(key: string): void {
    this.bytes -= this.entries.get(key)?.bytes ?? 0;
    this.entries.delete(key);
  }
}
