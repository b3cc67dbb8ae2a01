import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';
import { hostOf } from '../base/names.js';
import { mergeMembers, removeAt, setAt } from './json-edits.js';
import { ownerName } from './records.js';
import type { Reply, RouteChange } from './scenario.js';

export interface LabRequest {
  method: string;
  /** As the client meant it: with the port of its Host header, not the lab's. */
  url: URL;
  headers: IncomingHttpHeaders;
  body: Buffer;
  /** Node's own objects, for streaming. The body has been read already. */
  req: IncomingMessage;
  res: ServerResponse;
}

/** Returns a reply; or `'handled'` when it answers through `res`; or nothing, to leave it to the next best route. */
export type Handler = (request: LabRequest) => Reply | 'handled' | undefined | Promise<Reply | 'handled' | undefined>;

export interface Pattern {
  /** `*` for any. */
  method: string;
  host: string;
  port: number;
  /** With its query, if any, and its final `*`. */
  target: string;
}

const ROUTE_KEY = /^(?:([A-Z]+|\*) +)?([^\s:/]*)(?::(\d{1,5}))?(\/\S*)$/;
const CONTENTS = ['json', 'body', 'base64', 'redirect'] as const;

/** A route's key, or an HTTPS URL in its place. */
export function parsePattern(key: string, domain: string, defaultMethod = 'GET'): Pattern {
  const [, method = defaultMethod, host = '', port = 443, target] =
    ROUTE_KEY.exec(key.replace(/^(\S+ +)?https:\/\/([^:/]+)/, '$1$2.')) ?? [];
  if (!target) throw new Error(`"${key}" is not of the form [METHOD ][host][:port]/path[?query]`);
  const { pathname, search } = new URL(`https://host${target}`);
  return { method, host: ownerName(host, domain), port: Number(port), target: pathname + search };
}

export function urlOf({ host, port, target }: Pattern): string {
  return `https://${host}${port === 443 ? '' : `:${port}`}${target}`;
}

/** Undefined when the request does not match. Otherwise higher is closer: exact, then more parameters, then longer. */
export function closeness(pattern: Pattern, method: string, url: URL): number | undefined {
  const host = hostOf(url);
  const isOwnHost = pattern.host === host;
  if (!isOwnHost && !(pattern.host.startsWith('*.') && host.endsWith(pattern.host.slice(1)))) return undefined;
  if (![method, '*', method === 'HEAD' && 'GET'].includes(pattern.method)) return undefined;
  if (pattern.port !== Number(url.port || 443)) return undefined;
  const bonus = isOwnHost ? 2e6 : 0;
  const { target } = pattern;
  if (target.endsWith('*')) {
    return (url.pathname + url.search).startsWith(target.slice(0, -1)) ? bonus + target.length : undefined;
  }
  const { pathname, searchParams } = new URL(`https://host${target}`);
  const hasQuery = [...searchParams].every(([name, value]) => url.searchParams.getAll(name).includes(value));
  return pathname === url.pathname && hasQuery ? bonus + 1e6 + searchParams.size : undefined;
}

/** New content replaces the old, whatever its kind; `set` and then `remove` edit the JSON that results. */
export function changeRoute(old: Reply, { set = {}, remove = [], json, headers, ...rest }: RouteChange): Reply {
  const given = CONTENTS.filter((kind) => (kind === 'json' ? json !== undefined : typeof rest[kind] === 'string'));
  if (given.length > 1) throw new Error(`a route has one kind of content, not ${given.join(' and ')}`);
  const { json: oldJson, ...kept } = old;
  if (given[0] || rest.body) {
    if ((given[0] === 'redirect') !== (old.redirect !== undefined)) delete kept.status;
    for (const kind of ['body', 'base64', 'redirect'] as const) delete kept[kind];
  }
  const reply: Reply = mergeMembers(kept, rest);
  const document = given[0] || rest.body ? json : oldJson;
  if (document !== undefined) reply.json = document;
  if (headers === null) delete reply.headers;
  for (const [name, value] of Object.entries(headers ?? {})) {
    reply.headers = { ...reply.headers, [name.toLowerCase()]: value };
  }
  if (document === undefined && Object.keys(set).length + remove.length > 0) {
    throw new Error('this route has no json to edit');
  }
  for (const [pointer, value] of Object.entries(set)) setAt(reply, pointer, value);
  for (const pointer of remove) removeAt(reply, pointer);
  return reply;
}
