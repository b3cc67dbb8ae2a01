import type { PublicKey } from '../../../crypto/ed25519.js';
import type { Subject } from '../../../engine/facts.js';
import type { HttpResponse } from '../../../model/exchange.js';
import { fault, type Problem } from '../../../model/problems.js';
import type { Fetched, FetchOptions } from '../../../observe/fetch.js';
import { type Challenge, coversDomain, requestHeaders } from './challenge.js';
import type { ProofFact } from './rules.js';
import { signatureIn } from './signature.js';

/** Enough of a body to know a bot challenge by. The proof is in the headers. */
const BODY_BYTES = 2 ** 16;

/** With `until`, an endpoint that answers a GET with an event stream is left at its first event. */
export function optionsFor(challenge: Challenge): FetchOptions {
  const headers = requestHeaders(challenge);
  return { headers, followsRedirects: false, maxBytes: BODY_BYTES, keepsStart: true, until: {} };
}

const isSigned = ({ headers }: HttpResponse): boolean => 'signature-input' in headers || 'signature' in headers;

/** Any status may be signed, but for a redirect. */
function lackIn({ response, problem, stoppedAt }: Fetched, domain: string): Problem | undefined {
  if (!response) return problem;
  const { status } = response;
  if (status >= 300 && status < 400) {
    return fault('unexpected-status', `the endpoint redirects (${status}), which ends a key proof`);
  }
  if (isSigned(response)) return undefined;
  if (stoppedAt === 'status' && problem?.outcome === 'inconclusive') return problem;
  const hint = status === 403 ? `, as one does that does not serve ${domain}` : '';
  return fault('not-signed', `the endpoint answers ${status} with no signature${hint}`);
}

/** What a fetch with `optionsFor(challenge)` showed. */
export function proofIn(
  fetched: Fetched,
  challenge: Challenge,
  key: PublicKey,
  observedAt: number,
): Subject<ProofFact> {
  const { response, source, evidence } = fetched;
  const lacking = lackIn(fetched, challenge.domain);
  const { signature, malformed } = response && !lacking ? signatureIn(response, challenge, key) : {};
  const { created, expires, alg } = signature?.parameters ?? {};
  const value: ProofFact = {
    ...challenge,
    observedAt,
    source,
    status: response?.status,
    headers: response?.headers,
    lacking,
    malformed,
    signature,
    isBound: signature && coversDomain(signature),
    alg,
    lifetime: Number.isInteger(created) && Number.isInteger(expires) ? Number(expires) - Number(created) : undefined,
  };
  return { label: challenge.url, value, evidence };
}
