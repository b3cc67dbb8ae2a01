import type { Visit } from '../../model/canary.js';
import { redact, secretsOf } from '../../net/redaction.js';

const CREDENTIAL_NAME = /authorization|cookie|token|secret|passw|api-?key|(?:^|-)auth(?:-|$)/;

export function credentialsIn({ headers }: Visit): string[] {
  return secretsOf(Object.entries(headers).filter(([name]) => CREDENTIAL_NAME.test(name)));
}

/** The visit as it may be recorded: without the caller's credentials, or ours if the caller passed them on. */
export function concealed(visit: Visit, ownSecrets: string[]): Visit {
  const secrets = [...ownSecrets, ...credentialsIn(visit)];
  const hide = (text: string): string =>
    redact({ status: 0, headers: {}, body: Buffer.from(text) }, secrets).body.toString();
  const fields = Object.entries(visit.headers).map(([name, value]) => [
    name,
    CREDENTIAL_NAME.test(name) ? '[redacted]' : hide(value),
  ]);
  return { method: visit.method, path: hide(visit.path), headers: Object.fromEntries(fields), body: hide(visit.body) };
}
