import { inconclusive } from '../model/problems.js';
import type { Fetched, FetchOptions } from './fetch.js';

/** A path to ask a site for, and how. */
export interface Control {
  path: string;
  options?: FetchOptions;
}

export const BLOCKED = 'blocked-everywhere';

/** Only the status counts, so the evidence need not keep a home page, or what it may leak. */
const STATUS_ONLY: FetchOptions = { label: 'control', maxBytes: 64 * 1024, summarise: async () => ({}) };

/** A site that lets us in at all answers these, if only with a 404. */
const OPEN_TO_ALL: Control[] = ['/robots.txt', '/'].map((path) => ({ path, options: STATUS_ONLY }));

/** With `WWW-Authenticate`, a 403 asks for other credentials, which is the publisher's choice. */
function isForbidden({ problem, response }: Fetched): boolean {
  return problem?.reason === 'forbidden' && response?.headers['www-authenticate'] === undefined;
}

/**
 * A 403 is the publisher's fault unless the site refuses us everywhere. Object stores and API gateways answer 403 for
 * whatever they lack, so the places of `documents` are tried too: a site that serves us one has not blocked us.
 */
export async function withBlockNamed(
  fetched: Fetched,
  documents: Control[],
  fetch: (url: string, options?: FetchOptions) => Promise<Fetched>,
): Promise<Fetched> {
  if (!isForbidden(fetched)) return fetched;
  const { origin, host } = new URL(fetched.finalUrl);
  const evidence = new Set(fetched.evidence);
  for (const { path, options } of [...OPEN_TO_ALL, ...documents]) {
    const control = await fetch(origin + path, options);
    if (!isForbidden(control) && control.problem?.reason !== 'bot-challenge') return fetched;
    for (const id of control.evidence) evidence.add(id);
  }
  const message = `we were turned away: ${host} answers 403 everywhere, /robots.txt included; content not checked`;
  return { ...fetched, evidence: [...evidence], problem: inconclusive(BLOCKED, message) };
}
