import { canonicalUrl, hostOf, isAtOrUnder, parseHttpsUrl } from '../../../base/names.js';
import { didKeyOf } from '../../../crypto/did.js';
import { screenKey } from '../../../crypto/ed25519.js';
import type { Collection, Subject } from '../../../engine/facts.js';
import { leftOpenBy, notAttempted, type Problem } from '../../../model/problems.js';
import { unlessBogus } from '../../kit/declared.js';
import { derivedFrom } from '../../kit/documents.js';
import type { Collecting, Shortfall } from '../../kit/protocol.js';
import type { AidRecord } from '../record.js';
import { type Challenge, nonceFor, thumbprintOf } from './challenge.js';
import { flawInProof, type ProofFact } from './rules.js';

/** Where a record was read: in DNS, at the domain's own well-known path, or at some other URL. */
export type Place = 'signed DNS' | 'DNS' | 'well-known path' | 'another URL';

export interface KeyFact {
  problem?: Problem;
  /** Where it was read, the endpoint's host, and whether either shows that the domain stands behind the key. */
  place: Place;
  host?: string;
  isVouchedFor: boolean;
}

/** The reply to a challenge for a made-up domain. */
export interface StrangerFact {
  domain: string;
  status?: number;
  isSigned: boolean;
  /** It holds a true signature that covers that domain. */
  isBound: boolean;
}

export interface Proving {
  facts: { keys?: Collection<KeyFact>; proofs?: Collection<ProofFact>; strangers?: Collection<StrangerFact> };
  /** Why a client must not use the endpoint. */
  flaw?: Problem;
  /** The key as a did:key, when it proves a tier. */
  provenKey?: string;
  /** Why it proves none. */
  shortfall?: Shortfall;
}

function unasked(gap: Problem): Proving['facts'] {
  return { proofs: { subjects: [], gap }, strangers: { subjects: [], gap } };
}

function short(facts: Proving['facts'], message: string, reportedIn: keyof Proving['facts'], flaw?: Problem): Proving {
  return { facts, flaw, shortfall: { message, reportedIn: [reportedIn] } };
}

/** Forged DNS can name any key, but cannot give its forger a certificate for a host of the domain. */
function keyFact(place: Place, url: URL | undefined, domain: string): KeyFact {
  const host = url && hostOf(url);
  const isOwnHost = !!host && isAtOrUnder(host, domain);
  return { place, host, isVouchedFor: place === 'DNS' ? isOwnHost : place !== 'another URL' };
}

function strangerOf({ value, ...place }: Subject<ProofFact>): Subject<StrangerFact> {
  const { domain, status, lacking, signature, isBound } = value;
  const isOpen = lacking && (status === undefined || lacking.outcome === 'inconclusive');
  return {
    ...place,
    value: { domain, status, isSigned: !lacking, isBound: !!(isBound && signature?.isAuthentic) },
    unseen: isOpen ? leftOpenBy(lacking, 'publisher') : undefined,
  };
}

/** Has the endpoint of a valid record prove that it holds the record's key, and that it serves the domain. */
export async function prove(record: Subject<AidRecord>, place: Place, context: Collecting): Promise<Proving> {
  const { target, observer, given } = context;
  const { version, uri, pka } = record.value;
  if (!pka) return { facts: {} };
  if (version !== 'aid2') return { facts: unasked(notAttempted('unsupported-key', 'an aid1 proof is not attempted')) };

  const url = parseHttpsUrl(uri);
  const { key, problem } = screenKey(Buffer.from(pka, 'base64url'));
  const parent = derivedFrom(record, { ...keyFact(place, url, target.host), problem });
  const keys = { subjects: [parent] };
  if (!key) return short({ keys }, problem.message, 'keys', problem);
  if (given || !url) {
    const gap = given
      ? notAttempted('offline', 'the key proof needs the network; `assay check` tests it')
      : notAttempted('not-a-web-url', 'AID defines the key proof only for an https:// endpoint');
    return short({ keys, ...unasked(gap) }, gap.message, 'proofs');
  }

  const { optionsFor, proofIn } = await import('./ask.js');
  const { io } = observer;
  const endpoint = canonicalUrl(url);
  const ask = async (domain: string, how: 'fetch' | 'send'): Promise<Subject<ProofFact>> => {
    const challenge: Challenge = { url: endpoint, domain, keyid: thumbprintOf(pka), nonce: nonceFor(io, domain) };
    const written = url.username || url.password ? url.href : endpoint;
    const fetched = await unlessBogus(observer, written, () => observer[how](written, optionsFor(challenge)));
    return { ...proofIn(fetched, challenge, key, io.observedAt), parent };
  };
  const proof = await ask(target.host, 'fetch');
  const facts = { keys, proofs: { subjects: [proof] } };
  const flaw = flawInProof(proof.value);
  if (flaw?.outcome === 'skipped') return short({ ...unasked(flaw), ...facts }, flaw.message, 'proofs');
  if (flaw) return short(facts, `its key proof does not hold: ${flaw.message}`, 'proofs', flaw);
  if (!proof.value.isBound) return short(facts, 'its key proof does not cover the domain', 'proofs');

  // An endpoint that signs for any domain has agreed to serve none. `send` takes its 403 as it comes.
  const stranger = strangerOf(await ask(`assay-${io.nonce('a domain that no endpoint serves')}.invalid`, 'send'));
  const all = { ...facts, strangers: { subjects: [stranger] } };
  if (stranger.unseen) return short(all, 'its endpoint was not seen to refuse other domains', 'strangers');
  if (stranger.value.isBound) return short(all, 'its endpoint signs for any domain', 'strangers');
  if (!parent.value.isVouchedFor) return short(all, 'nothing shows that the domain stands behind its key', 'keys');
  return { facts: all, provenKey: didKeyOf(key) };
}
