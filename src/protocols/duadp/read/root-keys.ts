import { LIMITS } from '../../../base/limits.js';
import { hostOf, isAtOrUnder, parseHttpsUrl } from '../../../base/names.js';
import { secretKindsIn } from '../../../base/secrets.js';
import { distinct } from '../../../base/values.js';
import { type KeyReading, screenKey } from '../../../crypto/ed25519.js';
import { type PemKey, readPem, readSpki } from '../../../crypto/key-formats.js';
import { questionId } from '../../../model/evidence.js';
import { PREVIEW, unshown } from '../../../model/preview.js';
import { fault, inconclusive, type Problem, pastLimit, problemOf } from '../../../model/problems.js';
import { type Fetcher, resolveDid } from '../../../observe/did.js';
import type { Fetched } from '../../../observe/fetch.js';
import type { Observer } from '../../../observe/observer.js';
import { unlessBogus } from '../../kit/declared.js';
import type { Registry } from './registry.js';
import { PREFIX } from './srv.js';

const ROOT_PEM = '/.well-known/ossa-root.pem';

/** One place where root keys may be published. */
export interface KeySource {
  place: string;
  /** A reading with a `problem` is a key that does not count. */
  readings: PemKey[];
  /** Why no key here counts or, unless it is a `fail`, why some may be missing. */
  problem?: Problem;
  evidence: string[];
  fetched?: Fetched;
}

const NONE = fault('no-key', 'no key');
const ED25519 = 15;
const DNSSEC_PROTOCOL = 3;
const REVOKED = 0x0080;
const WHOLE_PUBLIC_KEY = Buffer.of(3, 1, 0);

/** Takes no more readings than the limit, since making one is what costs. */
function limited(readings: Iterable<PemKey>): Pick<KeySource, 'readings' | 'problem'> {
  const taken: PemKey[] = [];
  for (const reading of readings) {
    if (taken.length === LIMITS.rootKeys)
      return { readings: taken, problem: pastLimit('rootKeys', 'the number of keys') };
    taken.push(reading);
  }
  return { readings: taken, problem: taken.length > 0 ? undefined : NONE };
}

const RECORD_READERS = {
  DNSKEY: (rdata: Buffer): KeyReading | undefined =>
    rdata[2] === DNSSEC_PROTOCOL && rdata[3] === ED25519 && !(rdata.readUInt16BE(0) & REVOKED)
      ? screenKey(rdata.subarray(4))
      : undefined,
  TLSA: (rdata: Buffer): KeyReading =>
    rdata.subarray(0, 3).equals(WHOLE_PUBLIC_KEY)
      ? readSpki(rdata.subarray(3))
      : { problem: fault('not-a-whole-key', `a ${rdata.subarray(0, 3).join(' ')} record, where 3 1 0 is needed`) },
};

async function keysInDns(name: string, type: keyof typeof RECORD_READERS, observer: Observer): Promise<KeySource> {
  const lookup = await observer.lookUp(name, type);
  const source = { place: `${name} ${type}`, readings: [], evidence: [questionId(lookup.question)] };
  if (lookup.failure) return { ...source, problem: problemOf(lookup.failure) };
  // An alias leads to another zone's key, such as that of a hosting provider.
  const records = type === 'DNSKEY' && lookup.steps.length > 1 ? [] : lookup.records;
  const found = limited(records.flatMap(({ rdata }) => RECORD_READERS[type](rdata) ?? []));
  if (found.readings.length === 0) return { ...source, ...found };
  const { status, reason, message = status } = await observer.dnssec(lookup);
  if (reason === PREVIEW) return { ...source, problem: unshown('dnssec') };
  if (status === 'secure') return { ...source, ...found };
  if (status === 'undecided') return { ...source, problem: inconclusive('dnssec-undecided', message) };
  return { ...source, problem: fault('unsigned-key', `a key, which proves nothing as DNSSEC is ${status} there`) };
}

async function keysInPem(url: string, observer: Observer, now: number): Promise<KeySource> {
  // From one address, as a client would.
  const fetched = await unlessBogus(observer, url, () => observer.fetchJson(url));
  const source = { place: url, readings: [], evidence: fetched.evidence, fetched };
  if (fetched.problem && fetched.stoppedAt !== 'syntax') return { ...source, problem: fetched.problem };
  const text = fetched.response?.body.toString() ?? '';
  if (secretKindsIn(text).includes('a private key')) {
    return { ...source, problem: fault('private-key-published', 'a private key, with which anyone can sign') };
  }
  return { ...source, ...limited(readPem(text, now)) };
}

/** Anyone who can forge an unsigned SRV record can name a host of their own, and serve a key there. */
function distrustOf(url: URL, { domain, srv }: Registry): Problem | undefined {
  const status = srv?.dnssec?.status;
  if (isAtOrUnder(hostOf(url), domain) || status === 'secure') return undefined;
  if (srv?.dnssec?.reason === PREVIEW) return unshown('dnssec');
  const message = `not read: the host is outside ${domain}, and the SRV answer that names it is not known to be secure`;
  return (status === 'undecided' ? inconclusive : fault)('target-outside-domain', message);
}

/** The places that hold keys for every agent of a domain. With no SRV record, the document's own server stands in. */
export function domainKeys(registry: Registry, observer: Observer, now: number): Promise<KeySource[]> {
  const { domain, addresses, fetched } = registry;
  const servers = addresses.length > 0 ? addresses.slice(0, LIMITS.documents) : [fetched?.url];
  const origins = [`https://${domain}`, ...servers].flatMap((url) => parseHttpsUrl(url)?.origin ?? []);
  const pems = distinct(origins).map((origin) => {
    const problem = distrustOf(new URL(origin), registry);
    const place = origin + ROOT_PEM;
    return problem ? { place, readings: [], evidence: [], problem } : keysInPem(place, observer, now);
  });
  return Promise.all([
    keysInDns(domain, 'DNSKEY', observer),
    keysInDns(`${PREFIX}.${domain}`, 'TLSA', observer),
    ...pems,
  ]);
}

/** The keys of an issuer that is a `did:web` at or under the domain. */
export async function issuerKeys(did: string, fetcher: Fetcher): Promise<KeySource> {
  const { methods, problem, gap, fetched } = await resolveDid(did, fetcher);
  const readings = methods.assertionMethod;
  const lack = readings.length > 0 ? undefined : fault('no-key', 'no assertionMethod');
  return { place: did, readings, problem: problem ?? gap ?? lack, evidence: fetched?.evidence ?? [], fetched };
}
