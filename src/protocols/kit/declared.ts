import { isIP } from 'node:net';
import { hostOf, parseHttpsUrl } from '../../base/names.js';
import { questionId } from '../../model/evidence.js';
import { fault, type Problem } from '../../model/problems.js';
import { fetchEverywhere } from '../../observe/every-address.js';
import type { Fetched, FetchOptions } from '../../observe/fetch.js';
import type { Observer } from '../../observe/observer.js';

/** A fetch that was stopped before it could connect. */
export function unfetched(url: string, problem: Problem, evidence: string[] = []): Fetched {
  return { url, finalUrl: url, redirects: [], certificates: [], evidence, stoppedAt: 'connection', problem };
}

/** We ask with checking disabled, so we are given addresses that a validating resolver would withhold from clients. */
export async function bogusAddress(observer: Observer, url: string, hop = url): Promise<Fetched | undefined> {
  const parsed = parseHttpsUrl(hop);
  if (!parsed || isIP(hostOf(parsed))) return undefined;
  const lookup = (await observer.addresses(hostOf(parsed))).lookups.find(({ records }) => records.length > 0);
  const dnssec = lookup && (await observer.dnssec(lookup));
  if (!lookup || dnssec?.status !== 'bogus') return undefined;
  const problem = fault('address-bogus', `DNSSEC is broken for the address of ${hostOf(parsed)}: ${dnssec.message}`);
  return unfetched(url, problem, [questionId(lookup.question)]);
}

/** Fetches a URL, unless DNSSEC is broken for its address or for that of a redirect. */
export async function unlessBogus(observer: Observer, url: string, fetch: () => Promise<Fetched>): Promise<Fetched> {
  const broken = await bogusAddress(observer, url);
  if (broken) return broken;
  const fetched = await fetch();
  for (const { to } of fetched.redirects) {
    const brokenOnTheWay = await bogusAddress(observer, url, to);
    if (brokenOnTheWay) return brokenOnTheWay;
  }
  return fetched;
}

/** Fetches a profile's own document, from a place that its publisher declared. */
export function fetchDeclared(observer: Observer, url: string, options?: FetchOptions): Promise<Fetched> {
  return unlessBogus(observer, url, () => fetchEverywhere(observer, url, options));
}
