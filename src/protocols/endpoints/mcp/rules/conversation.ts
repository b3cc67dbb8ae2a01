import { quote } from '../../../../base/secrets.js';
import type { Ruling } from '../../../../engine/facts.js';
import { fault, inconclusive, pastLimit } from '../../../../model/problems.js';
import { describeAnswer } from '../../json-rpc.js';
import { refusedOr } from '../../refusals.js';
import { describeReply, isSuccess } from '../../said.js';
import { INITIALIZED, type ServerFact } from '../facts.js';

/** A message as a finding names it. */
export function nameOf(method: string, messageUrl?: string): string {
  return messageUrl ? `${method} at the message URL ${messageUrl}` : method;
}

export function acceptsInitialized({ conversation: { notified, messageUrl } = {} }: ServerFact): Ruling {
  if (!notified) return undefined;
  const status = notified.response?.status;
  // The legacy transport names no status.
  if (messageUrl ? isSuccess(notified) : status === 202) return null;
  const name = nameOf(INITIALIZED, messageUrl);
  const details = { found: `status ${status}`, expected: 'status 202' };
  return refusedOr(fault('not-accepted', `${name} gets ${describeReply(notified)}`, details), name, notified);
}

/** A server may forbid clients to end sessions (405), or have dropped this one already (404). */
export function endsSession({ conversation: { ended } = {} }: ServerFact): Ruling {
  if (!ended) return undefined;
  const status = ended.response?.status;
  if (isSuccess(ended) || status === 404 || status === 405) return null;
  const message = `the DELETE of our session gets ${describeReply(ended)}`;
  const details = { found: `status ${status}`, expected: 'success, or status 405' };
  return refusedOr(fault('not-ended', message, details), 'DELETE', ended);
}

export function listsTools({ conversation: { declined, notified, list, messageUrl } = {} }: ServerFact): Ruling {
  if (declined) {
    const message = `the tools could not be asked for: ${declined.method} gets ${describeAnswer(declined.answer)}`;
    return inconclusive('no-common-version', message);
  }
  if (!list) return undefined;
  if (notified && !isSuccess(notified)) {
    const message = `the tools were not asked for, as the server did not take ${INITIALIZED}`;
    return inconclusive('handshake-unfinished', message);
  }
  const { listless, repeatedCursor, limit } = list;
  const name = nameOf('tools/list', messageUrl);
  if (listless)
    return refusedOr(fault('no-tool-list', `${name} gets ${describeAnswer(listless)}`), name, listless.fetched);
  if (limit) return pastLimit(limit, 'the list of tools');
  if (repeatedCursor === undefined) return null;
  return fault('cursor-loop', `tools/list gives the cursor ${quote(repeatedCursor)} again, so it never ends`);
}
