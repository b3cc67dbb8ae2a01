import { createHash, generateKeyPairSync, sign } from 'node:crypto';
import type { Reply } from '../scenario.js';
import type { Site } from '../site.js';

interface Options {
  /** The endpoint's route. */
  at: string;
  /** Where the record goes: DNS (default), or this route, as a fallback. */
  fallback?: string;
  /** Added to the record. */
  fields?: Record<string, string>;
  /** The domains that it signs for. Default: the site's own. `any` signs for all, and `unbound` ignores the domain. */
  serves?: string[] | 'any' | 'unbound';
  /** Its reply for any other domain. */
  refusal?: Reply;
  /** The status and headers of a signed reply. */
  reply?: Reply;
  /** Seconds added to the time of the proof, and seconds for which it lasts. */
  shift?: number;
  lifetime?: number;
  /** Signed in place of the true ones: parameters, and the values of components. */
  parameters?: Record<string, string>;
  values?: Record<string, string>;
}

/** An endpoint that gives AID's key proof, and its record. It shares no code with the verifier. */
export function aidEndpoint(options: Options, site: Site): void {
  const { at, serves = [site.domain], refusal = { status: 403 }, reply, shift = 0, lifetime = 60 } = options;
  const { privateKey, publicKey } = generateKeyPairSync('ed25519');
  const { x } = publicKey.export({ format: 'jwk' });
  const keyid = createHash('sha256').update(`{"crv":"Ed25519","kty":"OKP","x":"${x}"}`).digest('base64url');
  const record = { v: 'aid2', u: site.url(at), p: 'mcp', a: 'pat', k: x, ...options.fields };
  const text = Object.entries(record).map((pair) => pair.join('='));
  if (options.fallback) site.setRoute(options.fallback, { json: record });
  else site.setRecords('_agent TXT', `"${text.join(';')}"`);

  site.handle(`GET ${at}`, ({ headers, req }) => {
    const nonce = /;nonce="([^"]*)"/.exec(String(headers['accept-signature']))?.[1];
    if (nonce === undefined) return undefined;
    const domain = String(headers['aid-domain']);
    if (Array.isArray(serves) && !serves.includes(domain)) return refusal;
    const status = reply?.status ?? 401;
    const lines = Object.entries({
      '@method': 'GET',
      '@target-uri': `https://${headers.host}${req.url}`,
      '@authority': headers.host,
      ...(serves !== 'unbound' && { 'aid-domain': domain }),
      '@status': status,
      ...options.values,
    }).map(([name, value]) => [name === '@status' ? `"${name}"` : `"${name}";req`, value]);
    const created = Math.floor(Date.now() / 1000) + shift;
    const texts = Object.entries({ keyid, alg: 'ed25519', nonce, tag: 'aid-pka-v2', ...options.parameters });
    const input = [
      `(${lines.map(([name]) => name).join(' ')});created=${created};expires=${created + lifetime}`,
      ...texts.map(([name, value]) => `${name}="${value}"`),
    ].join(';');
    const base = [...lines, ['"@signature-params"', input]].map((line) => line.join(': ')).join('\n');
    const signature = sign(null, Buffer.from(base), privateKey).toString('base64');
    const proof = { 'signature-input': `aid-pka=${input}`, signature: `aid-pka=:${signature}:` };
    return { ...reply, status, headers: { ...proof, 'cache-control': 'no-store', ...reply?.headers } };
  });
}
