import type { HttpResponse } from '../model/exchange.js';

/** How much of a body is looked at. */
export const CHALLENGE_BYTES = 64 * 1024;

const HEADERS = ['cf-mitigated', 'x-vercel-mitigated', 'x-amzn-waf-action', 'sg-captcha'];

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join('|'), 'i');

/** Markup that only a filter's own page has. */
const FILTER_MARKUP = anyOf(
  /id=["']?anubis_challenge/,
  /\b_cf_chl_opt\b/,
  /\bgokuProps\b/,
  /\bsucuri_cloudproxy_js\b/,
  /id=["']?px-captcha/,
  /\/\.well-known\/sgcaptcha\//,
  /\/\.well-known\/ddos-guard\/js-challenge/,
  /\/_sec\/cp_challenge\/|[?&]bm-verify=/,
  /\bslowAES\.decrypt\(/,
  /<title>\s*(?:Just a moment\.\.\.|Pardon Our Interruption|Vercel Security Checkpoint|DDoS-Guard|Client Challenge)\s*</,
);

/** Filters add these to the pages that they let through, too. */
const FILTER_SCRIPTS = /_Incapsula_Resource|captcha-delivery\.com|px-captcha|\.awswaf\.com\/|\/TSPD\//;

/** What a challenge says to a person, whoever made it. */
const FILTER_WORDS = anyOf(
  /\b(?:checking|verifying) (?:your browser|(?:if|that) the site connection)/,
  /\b(?:verify|confirm|prove|mak(?:e|ing) sure)\w* (?:that )?you(?: are|.{1,6}re) (?:a human|human|not a (?:ro)?bot)/,
  /\bare you (?:a )?(?:human|robot)\b/,
  /\b(?:human|bot) verification\b/,
  /\byour request is being verified\b/,
  /\benable javascript and cookies to continue\b/,
);

/** Where an application draws itself. */
const MOUNT_POINT = /<(?:div|main)\s[^<>]{0,200}\bid=["']?(?:root|app|_+(?:next|nuxt|gatsby))["'\s>]|<app-root\b/i;

/** A challenge says little, in characters. A page that says more is about something else. */
const SHORT_PAGE = 1000;
const BARE_PAGE = 200;

function wordsOf(page: string): string {
  return page
    .replace(/<(script|style)\b.*?(?:<\/\1>|$)|<[^<>]*>/gis, ' ')
    .replace(/\s+/g, ' ')
    .trim();
}

/** Whether a bot filter answered in the server's place, with a test that only a browser passes. */
export function isBotChallenge({ status, headers, body }: HttpResponse): boolean {
  if (HEADERS.some((name) => /challenge|captcha/i.test(headers[name] ?? ''))) return true;
  const page = body.toString('utf8', 0, CHALLENGE_BYTES);
  // Some filters word a refusal in JSON, for a client that asks for JSON.
  if (status === 403 && FILTER_SCRIPTS.test(page)) return true;
  if (!/^\s*</.test(page)) return false;
  if (FILTER_MARKUP.test(page)) return true;
  if (status === 404 || status === 410 || MOUNT_POINT.test(page)) return false;
  const words = wordsOf(page);
  return (
    (words.length <= SHORT_PAGE && FILTER_WORDS.test(words)) || (words.length <= BARE_PAGE && FILTER_SCRIPTS.test(page))
  );
}
