import { textAt, textsAt } from '../../../../base/values.js';
import { type Answer, INVALID_PARAMS, METHOD_NOT_FOUND } from '../../json-rpc.js';
import { wordsIn } from '../../said.js';
import { MODERN_VERSION } from './channels.js';

/** Header mismatch, missing capability and unsupported version. No earlier revision has these codes. */
const MODERN_ERRORS = [-32020, -32021, -32022];

const INTERNAL_ERROR = -32603;

/** With any other status, the reply is about credentials, load or a failure, whatever its body says. */
const REFUSING_STATUSES = [200, 400, 404, 405];

const NAMES_REVISION = new RegExp(`protocol[ _-]?version|mcp-method|\\b_meta\\b|${MODERN_VERSION}`, 'i');

export function isModernError({ error }: Answer): boolean {
  return !!error && MODERN_ERRORS.includes(error.code);
}

/** The revisions that a refusal names. */
export function versionsOffered({ error }: Answer): string[] {
  return textsAt(error?.data, 'supported');
}

/**
 * Whether the answer to `initialize` clears the way for `server/discover`: it settles on a revision that has that
 * method, or refuses the handshake or its version. Nothing less will do, since one unknown method takes a stateless
 * server on the Python SDK before 1.9.4 down until it is restarted (CVE-2025-53366).
 */
export function invitesDiscovery(answer: Answer): boolean {
  const { result, error, fetched } = answer;
  const settled = textAt(result, 'protocolVersion');
  if (settled !== undefined) return /^\d{4}-\d\d-\d\d$/.test(settled) && settled >= MODERN_VERSION;
  const status = fetched.response?.status ?? 0;
  if (!REFUSING_STATUSES.includes(status) || error?.code === INTERNAL_ERROR) return false;
  const offered = versionsOffered(answer);
  if (offered.length > 0) return offered.includes(MODERN_VERSION);
  if (!error) return status === 400 && NAMES_REVISION.test(wordsIn(fetched));
  // 2026-07-28 gives 400 and "invalid params" to a request that lacks its `_meta`.
  const lacksMeta = status === 400 && error.code === INVALID_PARAMS;
  return (
    isModernError(answer) ||
    error.code === METHOD_NOT_FOUND ||
    lacksMeta ||
    NAMES_REVISION.test(textAt(error, 'message') ?? '')
  );
}
