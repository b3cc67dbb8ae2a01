import { LIMITS } from '../../../base/limits.js';
import { normaliseDomain } from '../../../base/names.js';
import { quote } from '../../../base/secrets.js';
import { compareText, distinct, member, remember, textAt } from '../../../base/values.js';
import { didKeyOf, didOf, isDidWebAtOrUnder } from '../../../crypto/did.js';
import { type PublicKey, verifies } from '../../../crypto/ed25519.js';
import { decodeBase64 } from '../../../crypto/key-formats.js';
import type { Subject } from '../../../engine/facts.js';
import { fault, notAttempted, type Problem, pastLimit, unobserved } from '../../../model/problems.js';
import type { Reason } from '../../../model/reasons.js';
import type { Fetcher } from '../../../observe/did.js';
import type { Collecting } from '../../kit/protocol.js';
import { duplicateKeyIn } from '../../kit/trust-documents.js';
import { ATTESTATION_FORMAT, attestedText } from '../signed-text.js';
import type { Registry } from './registry.js';
import { domainKeys, issuerKeys, type KeySource } from './root-keys.js';

interface RootKey {
  key: PublicKey;
  /** When the certificate that holds it expires. */
  notAfter?: string;
}

export interface SignatureCheck {
  root?: RootKey;
  problem?: Problem;
  evidence: string[];
}

/** Each key once, under its longest life. */
function keysOf(sources: KeySource[]): RootKey[] {
  const found = sources
    .flatMap(({ readings }) => readings)
    .flatMap(({ key, notAfter }) => (key ? { key, notAfter } : []));
  const longestLast = found.toSorted((a, b) => compareText(a.notAfter ?? 'never', b.notAfter ?? 'never'));
  return [...new Map(longestLast.map((root) => [root.key.multikey, root])).values()];
}

function describeSource({ place, readings, problem }: KeySource): string {
  const found = readings.map((reading) => reading.problem?.message ?? `key ${reading.key?.multikey.slice(0, 12)}…`);
  return `${place}: ${distinct([...found, ...(problem ? [problem.message.replace(/^https:\S+: /, '')] : [])]).join(', ')}`;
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

  async check(entry: Subject, attestation: Subject): Promise<SignatureCheck> {
    const { domain } = this.registry;
    if (this.context.given) {
      return {
        problem: notAttempted('offline', 'root keys are on the network; `assay check` tests this'),
        evidence: [],
      };
    }
    const duplicate = duplicateKeyIn(entry) ?? duplicateKeyIn(attestation);
    if (duplicate)
      return this.refuse(attestation, 'duplicate-key', `${quote(duplicate)} is written twice, which voids it`);
    const text = attestedText(domain, entry.value, attestation.value);
    if (!text) return this.refuse(attestation, 'no-canonical-form', 'what it signs has no RFC 8785 form');
    if (!normaliseDomain(domain)) return this.refuse(attestation, 'no-root-key', 'an address has no root keys');

    const sources = await this.sourcesFor(didOf(textAt(attestation.value, 'issuer') ?? ''));
    const evidence = sources.flatMap((source) => source.evidence);
    const keys = keysOf(sources).sort(
      (a, b) => +(b.key.multikey === this.lastUsed) - +(a.key.multikey === this.lastUsed),
    );
    const signature = decodeBase64(member(attestation.value, 'signature')) ?? Buffer.of();
    for (const [tried, root] of keys.entries()) {
      if (tried > 0 && this.attemptsInVain >= LIMITS.attestationAttempts) {
        return { problem: pastLimit('attestationAttempts', 'the search for its key'), evidence };
      }
      if (verifies(root.key, text, signature)) {
        this.lastUsed = root.key.multikey;
        return { root, evidence };
      }
      this.attemptsInVain++;
    }

    const found = sources.map(describeSource).join('; ');
    const unseen = sources.find(({ problem }) => problem && problem.outcome !== 'fail');
    if (unseen) {
      const message = `its key may be in a place that could not be observed, ${describeSource(unseen)}`;
      return { problem: unobserved('root-key-unobserved', message, { found }), evidence };
    }
    const [reason, message]: [Reason, string] =
      keys.length > 0
        ? ['bad-signature', `the signature does not verify for ${domain} under any root key`]
        : ['no-root-key', `${domain} publishes no root key that counts`];
    return { ...this.refuse(attestation, reason, message, found), evidence };
  }

  private async sourcesFor(issuer: string): Promise<KeySource[]> {
    const { observer, now } = this.context;
    this.ofDomain ??= domainKeys(this.registry, observer, now);
    const shared = await this.ofDomain;
    if (!isDidWebAtOrUnder(issuer, this.registry.domain)) return shared;
    return [...shared, await remember(this.ofIssuers, issuer, () => issuerKeys(issuer, this.fetcher))];
  }

  /** It fails only when the publisher declared our convention, and we know which domain it should be signed for. */
  private refuse(attestation: Subject, reason: Reason, message: string, found?: string): SignatureCheck {
    const details = { pointer: '/signature', found };
    if (member(attestation.value, 'format') !== ATTESTATION_FORMAT) {
      const advice = `the whitepaper does not say which bytes are signed; \`assay attest\` signs by ${ATTESTATION_FORMAT}`;
      return { problem: unobserved('undeclared-format', `${message}, but ${advice}`, details), evidence: [] };
    }
    if (this.registry.srv) return { problem: fault(reason, message, details), evidence: [] };
    const advice = 'no DNS record leads to this URL, so it may be signed for another domain; audit that domain';
    return { problem: unobserved('domain-unknown', `${message}, but ${advice}`, details), evidence: [] };
  }
}
