import type { HttpResponse } from '../model/exchange.js';
import { fault, inconclusive, type Problem } from '../model/problems.js';
import { isBotChallenge } from '../net/challenge.js';

/** Rate limiting, and gateways that could not reach the origin (520 and up are Cloudflare's). */
const TRANSIENT = new Set([408, 429, 502, 503, 504, 520, 521, 522, 523, 524, 527, 530]);

/** A response that says nothing about what is published there. */
export function obstacleIn(response: HttpResponse): Problem | undefined {
  if (isBotChallenge(response)) return inconclusive('bot-challenge', 'blocked by a bot challenge; content not checked');
  if (response.status === 429)
    return inconclusive('rate-limited', 'the server asks us to slow down (429); lower --rate');
  if (!TRANSIENT.has(response.status)) return undefined;
  return inconclusive('unavailable', `the server is unavailable for now (${response.status})`);
}

export function describeStatus(status: number): Problem {
  const details = { found: `status ${status}`, expected: 'status 200' };
  if (status === 404 || status === 410) return fault('not-found', `nothing is served here (${status})`, details);
  if (status === 401)
    return fault('needs-credentials', 'the server asks for credentials (401); for staging, give --header', details);
  if (status === 403) {
    return fault('forbidden', 'access is forbidden (403); a rule that hides dot-folders is a common cause', details);
  }
  if (status === 525 || status === 526) {
    const message = `the CDN cannot make a trusted TLS connection to the origin server (${status})`;
    return fault('server-error', message, details);
  }
  if (status >= 500) return fault('server-error', `the server failed (${status})`, details);
  return fault('unexpected-status', `the server answers ${status}`, details);
}
