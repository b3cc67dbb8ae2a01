import type { HttpResponse } from '../model/exchange.js';
import { type NetworkOptions, parseCredentials, parseHeaders } from './options.js';

const REDACTED = '[redacted]';

/** Anything shorter is an ordinary word, such as the name of an environment, and hiding it would damage documents. */
const SHORTEST_SECRET = 12;
const SHORTEST_CREDENTIAL = 6;
const CREDENTIAL_NAME = /auth|cookie|token|secret|key|pass|bypass/;
const PUBLIC_NAME = /^(?:host|user-agent|accept.*|origin|referer|from|x-forwarded-.*)$/;

/** The strings to keep out of evidence if a server echoes one of our headers. */
export function secretsOf(headers: Iterable<readonly [string, string | undefined]>): string[] {
  return [...headers].flatMap(([name, value = '']) => {
    if (PUBLIC_NAME.test(name)) return [];
    const shortest = CREDENTIAL_NAME.test(name) ? SHORTEST_CREDENTIAL : SHORTEST_SECRET;
    const parts = name === 'cookie' ? value.split(/;\s*/).map((pair) => pair.replace(/^[^=]*=/, '')) : [];
    return [value.replace(/^(?:Bearer|Basic|Token)\s+/i, ''), ...parts].flatMap((form) => {
      if (form.length < shortest) return [];
      const inJson = JSON.stringify(form).slice(1, -1);
      return [form, encodeURIComponent(form), inJson, inJson.replaceAll('/', '\\/')];
    });
  });
}

/** The same for `--header` and the tokens of a run. */
export function ownSecretsOf({ header = [], credentials = {} }: NetworkOptions): string[] {
  const tokens = [...parseCredentials(credentials).values()].map((token) => ['authorization', token] as const);
  return secretsOf([...parseHeaders(header), ...tokens]);
}

/** Done before anything reads the response, so that a replay sees what the audit saw. */
export function redact(response: HttpResponse, secrets: string[]): HttpResponse {
  // One secret may be the start of another.
  const longestFirst = secrets.toSorted((a, b) => b.length - a.length);
  const hide = (text: string): string => longestFirst.reduce((rest, secret) => rest.replaceAll(secret, REDACTED), text);
  const kept = Object.entries(response.headers).filter(([name]) => !name.startsWith('set-cookie'));
  const echoed = secrets.some((secret) => response.body.includes(secret));
  return {
    ...response,
    headers: Object.fromEntries(kept.map(([name, value]) => [name, hide(value)])),
    body: echoed ? Buffer.from(hide(response.body.toString('latin1')), 'latin1') : response.body,
  };
}
