import { parseUrl } from '../../base/names.js';
import { member, textAt } from '../../base/values.js';
import type { Subject } from '../../engine/facts.js';
import { itemsOf, subjectAt } from './documents.js';

/** How the drafts before v1, and the registry's server.json, say where a server is or what it offers. */
const OLDER = ['serverInfo', 'serverUrl', 'url', 'endpoint', 'transport', 'transports', 'remotes', 'packages', 'tools'];

/** A card is held to v1 when it claims to be one, or has nothing by which it could be an older dialect. */
export function isHeldToV1(card: unknown): boolean {
  return (
    !!textAt(card, '$schema')?.includes('modelcontextprotocol.io/schemas/v1/') ||
    OLDER.every((name) => member(card, name) === undefined)
  );
}

export interface Remote {
  url: string;
  transport?: string;
  at: Subject;
}

function remoteIn(holder: Subject, fields: string[], type = textAt(holder.value, 'type')): Remote[] {
  const at = fields.map((field) => subjectAt(holder, field)).find(({ value }) => textAt(value));
  if (!at || type === 'stdio') return [];
  return [{ url: String(at.value), transport: type === 'sse' || type === 'streamable-http' ? type : undefined, at }];
}

/** A top-level `url` may be the home page, so it counts only when nothing else gives an address. */
function olderRemotes(card: Subject, base: string): Remote[] {
  const holders = [...itemsOf([card], 'remotes').subjects, ...itemsOf([card], 'transports').subjects];
  const nested = [...holders, subjectAt(card, 'transport')].flatMap((holder) => remoteIn(holder, ['url', 'endpoint']));
  const type = textAt(card.value, 'transport') ?? textAt(card.value, 'transport', 'type');
  const remotes = nested.length > 0 ? nested : remoteIn(card, ['serverUrl', 'endpoint', 'url'], type);
  return remotes.map((one) => (/^\/[^{]*$/.test(one.url) ? { ...one, url: parseUrl(one.url, base)?.href ?? '' } : one));
}

/** Where an MCP server card of any dialect says to connect. A URL with a variable is left out, as only a user can fill it in. */
export function remotesOf(card: Subject, base: string): Remote[] {
  const listed = (): Remote[] => itemsOf([card], 'remotes').subjects.flatMap((remote) => remoteIn(remote, ['url']));
  return (isHeldToV1(card.value) ? listed() : olderRemotes(card, base)).filter(({ url }) => !url.includes('{'));
}
