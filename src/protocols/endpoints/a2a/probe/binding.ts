import { sha256 } from '../../../../base/values.js';
import { type Interface, isBefore1, otherEdition, taskMethodOf } from '../../../kit/a2a/card.js';
import { type Answer, answerTo, METHOD_NOT_FOUND, rpcBody } from '../../json-rpc.js';
import type { Prober } from '../../prober.js';
import { refusalIn } from '../../refusals.js';
import type { InterfaceFact } from '../rules/interfaces.js';

/** An id that no task has, shaped as a version 4 UUID since some servers accept no other. */
function madeUpTaskId(prober: Prober): string {
  return sha256(prober.nonce()).replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5');
}

function headersFor(version: string): Record<string, string> {
  return { accept: 'application/json', ...(!isBefore1(version) && { 'a2a-version': version }) };
}

async function askOverJsonRpc({ url, tenant }: Interface, version: string, prober: Prober): Promise<Answer> {
  const headers = { ...headersFor(version), 'content-type': 'application/json' };
  const body = rpcBody(taskMethodOf(version), { id: madeUpTaskId(prober), tenant }, 1);
  return answerTo(1, await prober.send(url, { method: 'POST', headers, body, until: {} }));
}

async function askOverRest({ url, tenant }: Interface, version: string, prober: Prober): Promise<Answer> {
  const task = new URL(url);
  const prefix = isBefore1(version) ? ['v1'] : [tenant ? encodeURIComponent(tenant.toWellFormed()) : []].flat();
  task.pathname = [task.pathname.replace(/\/+$/, ''), ...prefix, 'tasks', madeUpTaskId(prober)].join('/');
  return { fetched: await prober.send(task.href, { headers: headersFor(version), until: {} }) };
}

/** Asks for a task that does not exist, which starts no work. */
export async function askForTask(advertised: Interface, prober: Prober): Promise<Partial<InterfaceFact>> {
  const { binding, version } = advertised;
  if (version === undefined) return {};
  if (binding !== 'JSONRPC') return { answer: await askOverRest(advertised, version, prober) };
  const answer = await askOverJsonRpc(advertised, version, prober);
  if (answer.error?.code !== METHOD_NOT_FOUND || refusalIn(answer.fetched, 'A2A')) return { answer };
  return { answer, otherAnswer: await askOverJsonRpc(advertised, otherEdition(version), prober) };
}
