import { quote } from '../../../../base/secrets.js';
import type { Ruling } from '../../../../engine/facts.js';
import { fault, inconclusive, notAttempted, type Problem } from '../../../../model/problems.js';
import { isOverHttp, isStandard, otherEdition, resembled, taskMethodOf } from '../../../kit/a2a/card.js';
import { type Addressed, addressProblem, foreignAddressProblem } from '../../../kit/address.js';
import { type Answer, describeAnswer, INVALID_PARAMS, jsonIn } from '../../json-rpc.js';
import { refusalIn } from '../../refusals.js';

export interface InterfaceFact extends Addressed {
  binding?: string;
  version?: string;
  /** Whether any address of its card has a binding that this tool speaks. */
  cardIsOverHttp: boolean;
  /** The reply to a request for a task that does not exist. */
  answer?: Answer;
  /** The same in the other edition of A2A, if the server did not know the method. */
  otherAnswer?: Answer;
}

const TASK_NOT_FOUND = -32001;
const VERSION_NOT_SUPPORTED = -32009;

/** The editions name the error in different ways, and 0.3 leaves the body open. */
const NAMES_MISSING_TASK = /task[\s_-]?not[\s_-]?found|task [^"]{0,60}not found|-32001\b/i;
const NAMES_VERSION = /version[\s_-]?not[\s_-]?supported/i;

export function publicInterface(fact: InterfaceFact): Problem | null {
  return (isOverHttp(fact) ? addressProblem : foreignAddressProblem)(fact.url, fact.auditedHost) ?? null;
}

function versionRefused(version: string): Problem {
  return fault('version-not-supported', `the card declares A2A ${version} here, but the server does not support it`);
}

/** An MCP server also uses -32001, for an unknown session, but does so before it reads our id. */
function isA2aError({ error }: Answer): boolean {
  return !!error?.hasOurId && error.code <= TASK_NOT_FOUND && error.code > VERSION_NOT_SUPPORTED;
}

function jsonRpcProblem(version: string, answer: Answer, otherAnswer?: Answer): Problem {
  const code = answer.error?.code;
  if (code === VERSION_NOT_SUPPORTED) return versionRefused(version);
  if (otherAnswer && isA2aError(otherAnswer)) {
    const message = `the card declares A2A ${version} here, but the server speaks ${otherEdition(version)}`;
    return fault('version-not-supported', message);
  }
  const outcome = `${taskMethodOf(version)} for a made-up task gets ${describeAnswer(answer)}`;
  if (code === INVALID_PARAMS) return inconclusive('binding-unconfirmed', `${outcome}; protocol unconfirmed`);
  const expected = `the error ${TASK_NOT_FOUND}`;
  return fault('not-a2a', `this does not answer as A2A over JSON-RPC: ${outcome}`, { expected });
}

function restProblem(version: string, { fetched }: Answer): Problem | null {
  const status = fetched.response?.status;
  const json = JSON.stringify(jsonIn(fetched));
  if (json && status === 404) {
    const message =
      'a made-up task gets a 404 that does not name the error, as any web server gives; protocol unconfirmed';
    return NAMES_MISSING_TASK.test(json) ? null : inconclusive('binding-unconfirmed', message);
  }
  if (json && NAMES_VERSION.test(json)) return versionRefused(version);
  const message = `this does not answer as A2A over HTTP+JSON: GET ${new URL(fetched.url).pathname} gets ${describeAnswer({ fetched })}`;
  return fault('not-a2a', message, { expected: 'status 404 with a JSON error that says that the task is not found' });
}

export function answersInBinding(fact: InterfaceFact): Ruling {
  const { binding, version, answer, otherAnswer, cardIsOverHttp } = fact;
  if (answer && version) {
    if (isA2aError(answer)) return null;
    const refusal = refusalIn(answer.fetched, 'A2A');
    return refusal ?? (binding === 'JSONRPC' ? jsonRpcProblem : restProblem)(version, answer, otherAnswer);
  }
  // A binding that we do not speak is worth a mention only where the agent is left with no probe at all.
  if (cardIsOverHttp || binding === undefined || publicInterface(fact)) return undefined;
  const isMisspelt = !isStandard(binding) && resembled(binding) !== undefined;
  return isMisspelt ? undefined : notAttempted('binding-not-probed', `this tool does not speak ${quote(binding)}`);
}
