import { quote } from '../../../base/secrets.js';
import { CLOCK_SKEW, formatTime, parseTime } from '../../../base/time.js';
import { distinct, member } from '../../../base/values.js';
import type { PublicKey } from '../../../crypto/ed25519.js';
import type { Predicate } from '../../../engine/facts.js';
import { PREVIEW } from '../../../model/preview.js';
import { fault, inconclusive, notAttempted, type Problem } from '../../../model/problems.js';
import type { Reason } from '../../../model/reasons.js';
import type { KeySource } from '../read/root-keys.js';
import { ATTESTATION_FORMAT } from '../signed-text.js';

export interface RootKey {
  key: PublicKey;
  /** When the certificate that holds it expires. */
  notAfter?: string;
}

export interface SignatureFact {
  domain: string;
  /** False for a URL with no DNS behind it, whose host only stands in for the domain. */
  isDomainKnown: boolean;
  format: unknown;
  /** A member that is written twice, in the entry or its attestation. */
  duplicate?: string;
  /** Not set when it has no canonical form. */
  signedText?: string;
  /** Where keys were looked for. Not set when no key could have helped. */
  sources?: KeySource[];
  /** The key under which the signature verifies. */
  root?: RootKey;
}

export const notAhead: Predicate<unknown, { field: string }> = {
  about: 'The RFC 3339 time in the field has come, allowing for a clock that is five minutes ahead.',
  options: { field: 'field' },
  test(value, { field }, { now }) {
    const time = parseTime(member(value, field));
    if (time === undefined) return undefined;
    if (time <= now + CLOCK_SKEW) return null;
    const details = { pointer: `/${field}`, found: formatTime(time) };
    return fault('not-yet-valid', `${details.found} is still to come`, details);
  },
};

function describeSource({ place, readings, problem }: KeySource): string {
  const found = readings.map((reading) => reading.problem?.message ?? `key ${reading.key?.multikey.slice(0, 12)}…`);
  return `${place}: ${distinct([...found, ...(problem ? [problem.message.replace(/^https:\S+: /, '')] : [])]).join(', ')}`;
}

function whyUnverified({ domain, duplicate, signedText, sources }: SignatureFact): [Reason, string] {
  if (duplicate) return ['duplicate-key', `${quote(duplicate)} is written twice, which voids it`];
  if (!signedText) return ['no-canonical-form', 'what it signs has no RFC 8785 form'];
  if (!sources) return ['no-root-key', 'an address has no root keys'];
  return sources.some(({ readings }) => readings.some(({ key }) => key))
    ? ['bad-signature', `the signature does not verify for ${domain} under any root key`]
    : ['no-root-key', `${domain} publishes no root key that counts`];
}

/** It fails only when the publisher declared our convention, and we know which domain it should be signed for. */
export function signedByRootKey(fact: SignatureFact): Problem | null {
  const { root, sources, format, isDomainKnown } = fact;
  if (root) return null;
  const found = sources?.map(describeSource).join('; ');
  const unseen = sources?.find(({ problem }) => problem && problem.outcome !== 'fail');
  if (unseen) {
    const message = `its key may be in a place that could not be observed, ${describeSource(unseen)}`;
    if (unseen.problem?.reason === PREVIEW) return notAttempted(PREVIEW, message);
    return inconclusive('root-key-unobserved', message, { found });
  }
  const [reason, message] = whyUnverified(fact);
  const details = { pointer: '/signature', found };
  if (format !== ATTESTATION_FORMAT) {
    const advice = `the whitepaper does not say which bytes are signed; \`assay attest\` signs by ${ATTESTATION_FORMAT}`;
    return inconclusive('undeclared-format', `${message}, but ${advice}`, details);
  }
  if (isDomainKnown) return fault(reason, message, details);
  const advice = 'no DNS record leads to this URL, so it may be signed for another domain; audit that domain';
  return inconclusive('domain-unknown', `${message}, but ${advice}`, details);
}
