import { sha256 } from '../../../base/values.js';
import { fault, type Problem, unobserved } from '../../../model/problems.js';
import {
  type Answer,
  answerTo,
  describeAnswer,
  INVALID_PARAMS,
  jsonIn,
  METHOD_NOT_FOUND,
  rpcBody,
} from '../json-rpc.js';
import type { Prober } from '../prober.js';
import { refusalIn } from '../refusals.js';
import type { Interface } from './card.js';

const TASK_NOT_FOUND = -32001;
const VERSION_NOT_SUPPORTED = -32009;

/** The editions name the error in different ways, and 0.3 leaves the body open. */
const NAMES_MISSING_TASK = /task[\s_-]?not[\s_-]?found|task [^"]{0,60}not found|-32001\b/i;
const NAMES_VERSION = /version[\s_-]?not[\s_-]?supported/i;

type Spoken = Interface & { version: string };

const isBefore1 = (version: string): boolean => version.startsWith('0.');
const methodFor = (version: string): string => (isBefore1(version) ? 'tasks/get' : 'GetTask');

/** An id that no task has, shaped as a version 4 UUID since some servers accept no other. */
function madeUpTaskId(prober: Prober): string {
  return sha256(prober.nonce()).replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5');
}

function headersFor(version: string): Record<string, string> {
  return { accept: 'application/json', ...(!isBefore1(version) && { 'a2a-version': version }) };
}

function versionRefused(version: string): Problem {
  return fault('version-not-supported', `the card declares A2A ${version} here, but the server does not support it`);
}

async function askForTask({ url, version, tenant }: Spoken, prober: Prober): Promise<Answer> {
  const headers = { ...headersFor(version), 'content-type': 'application/json' };
  const body = rpcBody(methodFor(version), { id: madeUpTaskId(prober), tenant }, 1);
  return answerTo(1, await prober.send(url, { method: 'POST', headers, body, until: {} }));
}

/** An MCP server also uses -32001, for an unknown session, but does so before it reads our id. */
function isA2aError({ error }: Answer): boolean {
  return !!error?.hasOurId && error.code <= TASK_NOT_FOUND && error.code > VERSION_NOT_SUPPORTED;
}

async function probeJsonRpc(spoken: Spoken, prober: Prober): Promise<Problem | null> {
  const { version } = spoken;
  const answer = await askForTask(spoken, prober);
  if (isA2aError(answer)) return null;
  const refusal = refusalIn(answer.fetched, 'A2A');
  if (refusal) return refusal;
  const code = answer.error?.code;
  if (code === VERSION_NOT_SUPPORTED) return versionRefused(version);
  const other = isBefore1(version) ? '1.0' : '0.3';
  if (code === METHOD_NOT_FOUND && isA2aError(await askForTask({ ...spoken, version: other }, prober))) {
    return fault('version-not-supported', `the card declares A2A ${version} here, but the server speaks ${other}`);
  }
  const outcome = `${methodFor(version)} for a made-up task gets ${describeAnswer(answer)}`;
  if (code === INVALID_PARAMS) return unobserved('binding-unconfirmed', `${outcome}; protocol unconfirmed`);
  return fault('not-a2a', `this does not answer as A2A over JSON-RPC: ${outcome}`, {
    expected: `the error ${TASK_NOT_FOUND}`,
  });
}

async function probeRest({ url, version, tenant }: Spoken, prober: Prober): Promise<Problem | null> {
  const task = new URL(url);
  const prefix = isBefore1(version) ? ['v1'] : [tenant ? encodeURIComponent(tenant.toWellFormed()) : []].flat();
  task.pathname = [task.pathname.replace(/\/+$/, ''), ...prefix, 'tasks', madeUpTaskId(prober)].join('/');
  const fetched = await prober.send(task.href, { headers: headersFor(version), until: {} });
  const refusal = refusalIn(fetched, 'A2A');
  if (refusal) return refusal;
  const status = fetched.response?.status;
  const json = JSON.stringify(jsonIn(fetched));
  if (json && status === 404) {
    const message =
      'a made-up task gets a 404 that does not name the error, as any web server gives; protocol unconfirmed';
    return NAMES_MISSING_TASK.test(json) ? null : unobserved('binding-unconfirmed', message);
  }
  if (json && NAMES_VERSION.test(json)) return versionRefused(version);
  const message = `this does not answer as A2A over HTTP+JSON: GET ${task.pathname} gets ${describeAnswer({ fetched })}`;
  return fault('not-a2a', message, { expected: 'status 404 with a JSON error that says that the task is not found' });
}

const PROBES = new Map([
  ['JSONRPC', probeJsonRpc],
  ['HTTP+JSON', probeRest],
]);

export function isOverHttp({ binding }: Interface): boolean {
  return PROBES.has(binding ?? '');
}

/** Asks for a task that does not exist, which shows the protocol and starts no work. Undefined when it cannot be asked. */
export async function probeBinding(advertised: Interface, prober: Prober): Promise<Problem | null | undefined> {
  const { binding = '', version } = advertised;
  return version === undefined ? undefined : PROBES.get(binding)?.({ ...advertised, version }, prober);
}
