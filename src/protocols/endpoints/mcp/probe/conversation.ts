import { LIMITS } from '../../../../base/limits.js';
import { member, textAt } from '../../../../base/values.js';
import { type Answer, jsonIn, METHOD_NOT_FOUND } from '../../json-rpc.js';
import { isSuccess } from '../../said.js';
import { type Conversation, INITIALIZED, type ToolList } from '../facts.js';
import { type Channel, CLIENT_INFO, HANDSHAKE_VERSIONS, type SessionChannel } from './channels.js';
import { versionsOffered } from './revisions.js';

const offersTools = (greeting: unknown): boolean => member(greeting, 'capabilities', 'tools') !== undefined;

/** Reads every page of `tools/list`. A server that offers no tools need not know the method. */
async function listTools(channel: Channel, greeting: unknown): Promise<ToolList> {
  const list: ToolList = { tools: [], pages: [] };
  const cursors = new Set<string>();
  let cursor: string | undefined;
  while (list.pages.length < LIMITS.toolPages) {
    const answer = await channel.request('tools/list', { cursor });
    const items = member(answer.result, 'tools');
    // An empty cursor may be a real one, or an encoder's way to write "none". Then it is refused, or starts over.
    const startsOver = textAt(items, 0, 'name') === textAt(list.tools, 0, 'name');
    if (cursor === '' && (answer.error || (Array.isArray(items) && startsOver))) return list;
    if (!Array.isArray(items)) {
      return !offersTools(greeting) && answer.error?.code === METHOD_NOT_FOUND ? list : { ...list, listless: answer };
    }
    if (list.tools.length + items.length > LIMITS.entries) return { ...list, limit: 'entries' };
    list.tools = list.tools.concat(items);
    list.pages.push(jsonIn(answer.fetched));
    cursor = textAt(answer.result, 'nextCursor');
    if (cursor === undefined) return list;
    if (cursors.has(cursor)) return { ...list, repeatedCursor: cursor };
    cursors.add(cursor);
  }
  return { ...list, limit: 'toolPages' };
}

/** Sends `initialize`, and once more if the refusal names another revision that has it. */
export async function greet(channel: SessionChannel): Promise<Answer> {
  const ask = (protocolVersion: string): Promise<Answer> =>
    channel.request('initialize', { protocolVersion, capabilities: {}, clientInfo: CLIENT_INFO });
  const [newest, ...older] = HANDSHAKE_VERSIONS;
  const first = await ask(newest);
  const other = older.find((version) => versionsOffered(first).includes(version));
  const answer = other ? await ask(other) : first;
  channel.adopt(textAt(answer.result, 'protocolVersion') ?? '', answer.fetched);
  return answer;
}

/** What follows the answer to `initialize`, if that was MCP's. */
export async function afterInitialize(
  channel: SessionChannel,
  { result }: Answer,
  wantsTools: boolean,
): Promise<Conversation | undefined> {
  if (textAt(result, 'protocolVersion') === undefined) return undefined;
  const notified = await channel.notify(INITIALIZED);
  const greeting = { method: 'initialize', result } as const;
  if (!wantsTools && !offersTools(result)) return { greeting, notified };
  // A request before the handshake is complete raises an error that older Python servers do not survive.
  const list = isSuccess(notified) ? await listTools(channel, result) : { tools: [], pages: [] };
  return { greeting, notified, list };
}

/** What follows the answer to `server/discover`, if that was MCP's. */
export async function afterDiscovery(
  channel: Channel,
  { result }: Answer,
  wantsTools: boolean,
): Promise<Conversation | undefined> {
  if (!Array.isArray(member(result, 'supportedVersions'))) return undefined;
  const list = wantsTools || offersTools(result) ? await listTools(channel, result) : undefined;
  return { greeting: { method: 'server/discover', result }, list };
}
