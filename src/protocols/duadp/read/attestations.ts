import { LIMITS } from '../../../base/limits.js';
import { normaliseDomain } from '../../../base/names.js';
import { CLOCK_SKEW, formatTime, parseTime } from '../../../base/time.js';
import { compareText, member, remember, textAt } from '../../../base/values.js';
import { didKeyOf, didOf, isDidWebAtOrUnder } from '../../../crypto/did.js';
import { SIGNATURE_BYTES, verifies } from '../../../crypto/ed25519.js';
import { decodeBase64 } from '../../../crypto/key-formats.js';
import type { Subject } from '../../../engine/facts.js';
import { notAttempted, type Problem, pastLimit } from '../../../model/problems.js';
import type { Fetcher } from '../../../observe/did.js';
import { derivedFrom, subjectAt } from '../../kit/documents.js';
import type { Collecting } from '../../kit/protocol.js';
import { duplicateKeyIn } from '../../kit/trust-documents.js';
import { type RootKey, type SignatureFact, signedByRootKey } from '../rules/attestations.js';
import { attestedText } from '../signed-text.js';
import type { Registry } from './registry.js';
import { domainKeys, issuerKeys, type KeySource } from './root-keys.js';

const OFFLINE = notAttempted('offline', 'root keys are on the network; `assay check` tests this');

/** How far an agent's attestation goes towards tier 2. */
export interface Attesting {
  attestation?: Subject;
  signature?: Subject<SignatureFact>;
  /** Set when tier 2 is proven. */
  proof?: { key: string; until: string };
  /** Why it is not. */
  lack?: string;
  /** False when the evidence rules tier 2 out, and does not merely fail to prove it. */
  isPossible: boolean;
}

/** Each key once, under its longest life. */
function keysOf(sources: KeySource[]): RootKey[] {
  const found = sources
    .flatMap(({ readings }) => readings)
    .flatMap(({ key, notAfter }) => (key ? { key, notAfter } : []));
  const longestLast = found.toSorted((a, b) => compareText(a.notAfter ?? 'never', b.notAfter ?? 'never'));
  return [...new Map(longestLast.map((root) => [root.key.multikey, root])).values()];
}

/** Checks attestations against a domain's root keys, which are looked for when the first one is met. */
export class AttestationChecker {
  private ofDomain?: Promise<KeySource[]>;
  private readonly ofIssuers = new Map<string, Promise<KeySource>>();
  private lastUsed?: string;
  private attemptsInVain = 0;

  constructor(
    private readonly context: Collecting,
    private readonly registry: Registry,
    private readonly fetcher: Fetcher,
  ) {}

  /** The sources that have been read. */
  async sources(): Promise<KeySource[]> {
    return [...((await this.ofDomain) ?? []), ...(await Promise.all(this.ofIssuers.values()))];
  }

  /** The root keys that have been found, as did:key. */
  async knownKeys(): Promise<string[]> {
    return keysOf(await this.sources()).map(({ key }) => didKeyOf(key));
  }

  async examine(entry: Subject, trust?: Subject): Promise<Attesting> {
    const attestation = trust && subjectAt(trust, 'attestation');
    if (attestation?.value === undefined) return { lack: 'it has no attestation', isPossible: !!trust?.unseen };
    const { value } = attestation;
    const [issued, expires] = [parseTime(member(value, 'issued_at')), parseTime(member(value, 'expires_at'))];
    const isSigned = textAt(value, 'issuer') && decodeBase64(member(value, 'signature'))?.length === SIGNATURE_BYTES;
    const did = textAt(entry.value, 'did');
    if (issued === undefined || expires === undefined || !isSigned || !did) {
      return { attestation, lack: did ? 'its attestation is malformed' : 'it has no DID', isPossible: false };
    }

    const signature = await this.signatureOf(entry, attestation);
    const examined = { attestation, signature };
    const identity = member(trust?.value, 'identity');
    const { now } = this.context;
    const lack = [
      expires <= now && 'its attestation has expired',
      issued > now + CLOCK_SKEW && 'its attestation is not yet valid',
      identity !== undefined && identity !== did && 'its trust.identity is not its DID',
    ].find(Boolean);
    if (lack) return { ...examined, lack, isPossible: false };
    const { root } = signature.value;
    if (!root) {
      const isPossible = (signature.unseen ?? signedByRootKey(signature.value))?.outcome !== 'fail';
      return { ...examined, lack: 'its attestation is not verified under a root key', isPossible };
    }
    const until = formatTime(Math.min(expires, parseTime(root.notAfter) ?? expires));
    return { ...examined, proof: { key: didKeyOf(root.key), until }, isPossible: true };
  }

  private async signatureOf(entry: Subject, attestation: Subject): Promise<Subject<SignatureFact>> {
    const { domain, srv } = this.registry;
    const duplicate = duplicateKeyIn(entry) ?? duplicateKeyIn(attestation);
    const signedText = attestedText(domain, entry.value, attestation.value);
    const format = member(attestation.value, 'format');
    const fact = { domain, isDomainKnown: srv !== undefined, format, duplicate, signedText };
    const subject = derivedFrom(attestation, fact);
    if (duplicate || !signedText) return subject;
    if (this.context.given) return { ...subject, unseen: OFFLINE };
    if (!normaliseDomain(domain)) return subject;

    const sources = await this.sourcesFor(didOf(textAt(attestation.value, 'issuer') ?? ''));
    const { root, unseen } = this.findSigner(keysOf(sources), signedText, member(attestation.value, 'signature'));
    const evidence = sources.flatMap((source) => source.evidence);
    return { ...subject, value: { ...fact, sources, root }, unseen, ...(evidence.length > 0 && { evidence }) };
  }

  private findSigner(keys: RootKey[], text: string, written: unknown): { root?: RootKey; unseen?: Problem } {
    const signature = decodeBase64(written) ?? Buffer.of();
    keys.sort((a, b) => +(b.key.multikey === this.lastUsed) - +(a.key.multikey === this.lastUsed));
    for (const [tried, root] of keys.entries()) {
      if (tried > 0 && this.attemptsInVain >= LIMITS.attestationAttempts) {
        return { unseen: pastLimit('attestationAttempts', 'the search for its key') };
      }
      if (verifies(root.key, text, signature)) {
        this.lastUsed = root.key.multikey;
        return { root };
      }
      this.attemptsInVain++;
    }
    return {};
  }

  private async sourcesFor(issuer: string): Promise<KeySource[]> {
    const { observer, now } = this.context;
    this.ofDomain ??= domainKeys(this.registry, observer, now);
    const shared = await this.ofDomain;
    if (!isDidWebAtOrUnder(issuer, this.registry.domain)) return shared;
    return [...shared, await remember(this.ofIssuers, issuer, () => issuerKeys(issuer, this.fetcher))];
  }
}
