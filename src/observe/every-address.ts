import { describeLimit, LIMITS } from '../base/limits.js';
import { distinct, plural } from '../base/values.js';
import { about, type Problem } from '../model/problems.js';
import type { Fetched, FetchOptions } from './fetch.js';
import { differencesBetween } from './json-differences.js';
import type { Observer } from './observer.js';

/** What one more address of a host gave, beside the one whose document is audited. */
export interface Copy {
  address: string;
  problem?: Problem;
  mediaType?: string;
  /** JSON Pointers, less those at which the audited address also differs from itself. */
  differences: string[];
}

export interface Comparison {
  /** Whose document is audited. */
  address?: string;
  copies: Copy[];
  /** The JSON that each address gave. */
  values: unknown[];
  notes: string[];
}

interface AddressFetch {
  address: string;
  pin?: FetchOptions['pin'];
  fetched: Fetched;
}

/** The other addresses of each host on the way, as far as the limits go. */
function pinsFor({ choices = [], response }: Fetched): { pins: NonNullable<AddressFetch['pin']>[]; notes: string[] } {
  const all = choices.flatMap(({ origin, peer, addresses }) =>
    addresses.filter((address) => address !== peer).map((address) => ({ origin, address })),
  );
  const pins = all.slice(0, Math.max(1, Math.floor(LIMITS.comparedBytes / (response?.body.length || 1))));
  const left = choices.reduce((sum, { omitted = 0 }) => sum + omitted, all.length - pins.length);
  const limit = describeLimit(pins.length < all.length ? 'comparedBytes' : 'addressesCompared');
  return { pins, notes: left > 0 ? [`not asked at ${left} of its addresses, which are past ${limit}`] : [] };
}

/** The worst that a client may meet, whichever address sorts first. What could not be seen hides no document. */
function worstOf(attempts: AddressFetch[]): AddressFetch {
  const served = attempts.filter(({ fetched }) => fetched.document);
  return (
    attempts.find(({ fetched }) => fetched.problem?.outcome === 'fail') ??
    served.find(({ fetched }) => fetched.document?.hasBom || fetched.mediaType !== 'application/json') ??
    served[0] ??
    (attempts[0] as AddressFetch)
  );
}

/** A fault that only some addresses have is told with those. */
function withAddressesNamed(problem: Problem, attempts: AddressFetch[]): Problem {
  const addressesWhere = (holds: (fetched: Fetched) => unknown): string[] =>
    attempts.filter(({ fetched }) => holds(fetched)).map(({ address }) => address);
  const same = addressesWhere((fetched) => fetched.problem?.reason === problem.reason);
  if (same.length === attempts.length) return problem;
  const sound = addressesWhere(({ document }) => document);
  const others = attempts.flatMap(({ address, fetched }) =>
    fetched.problem && !same.includes(address) ? about(`at ${address}`, fetched.problem).message : [],
  );
  const served = sound.length > 0 ? [`${plural(sound.length, 'other address', 'other addresses')} gave JSON`] : [];
  return { ...problem, message: [`at ${same.join(', ')}: ${problem.message}`, ...others, ...served].join('; ') };
}

function isAtOrBelow(pointer: string, places: Set<string>): boolean {
  return places.has(pointer) || (pointer !== '' && isAtOrBelow(pointer.slice(0, pointer.lastIndexOf('/')), places));
}

/** Fetches a document from every address of its host, in a run that asks for that, and gives the one to audit. */
export async function fetchEverywhere(observer: Observer, url: string, options?: FetchOptions): Promise<Fetched> {
  const first = await observer.fetchJson(url, options);
  if (!observer.asksEveryAddress || !first.choices) return first;
  const { pins, notes } = pinsFor(first);
  const fetchAt = (pin: FetchOptions['pin']): Promise<Fetched> => observer.fetchJson(url, { ...options, pin });
  const pinned = await Promise.all(
    pins.map(async (pin) => ({ pin, address: pin.address, fetched: await fetchAt(pin) })),
  );
  const unrouted = pinned.filter(({ fetched }) => fetched.noIpv6Route).map(({ address }) => address);
  if (unrouted.length > 0) notes.push(`not asked at ${unrouted.join(', ')}, as this machine has no IPv6 route`);
  const peer = first.choices.at(-1)?.peer;
  const attempts: AddressFetch[] = [
    ...(peer === undefined ? [] : [{ address: peer, fetched: first }]),
    ...pinned.filter(({ fetched }) => !fetched.noIpv6Route),
  ];
  if (attempts.length === 0) return first;

  const chosen = worstOf(attempts);
  const { document, problem } = chosen.fetched;
  const differencesFrom = (other: Fetched): string[] =>
    document && other.document ? differencesBetween(document.value, other.document.value) : [];
  const copies = attempts
    .filter((attempt) => attempt !== chosen)
    .map(({ address, fetched }) => {
      return { address, problem: fetched.problem, mediaType: fetched.mediaType, differences: differencesFrom(fetched) };
    });
  const fetches = [first, ...pinned.map(({ fetched }) => fetched)];
  if (copies.some(({ differences }) => differences.length > 0)) {
    // Asked after all the others, so that a clock that ticked between any two of them shows here too.
    const again = await observer.fetchJson(url, { ...options, pin: chosen.pin, label: 'to see what varies' });
    const varying = new Set(differencesFrom(again));
    for (const copy of copies) copy.differences = copy.differences.filter((at) => !isAtOrBelow(at, varying));
    fetches.push(again);
  }
  return {
    ...chosen.fetched,
    problem: problem && withAddressesNamed(problem, attempts),
    evidence: distinct([chosen.fetched, ...fetches].flatMap(({ evidence }) => evidence)),
    comparison: {
      address: chosen.address,
      copies,
      values: attempts.map(({ fetched }) => fetched.document?.value),
      notes: notes.map((note) => `${url} was ${note}`),
    },
  };
}

/** Whether any address gave such a value. A document that one address lacks is published all the same. */
export function isServed({ document, comparison }: Fetched, recognises: (value: unknown) => boolean): boolean {
  return (comparison?.values ?? [document?.value]).some((value) => value !== undefined && recognises(value));
}
