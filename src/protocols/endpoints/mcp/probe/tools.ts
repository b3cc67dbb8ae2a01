import { LIMITS } from '../../../base/limits.js';
import { quote } from '../../../base/secrets.js';
import { member, textAt } from '../../../base/values.js';
import { about, fault, type Problem, pastLimit } from '../../../model/problems.js';
import type { Fetched } from '../../../observe/fetch.js';
import { describeAnswer, jsonIn, METHOD_NOT_FOUND } from '../json-rpc.js';
import { refusalIn } from '../refusals.js';
import { type Channel, nameOn } from './channels.js';

export interface Listing {
  tools: unknown[];
  /** Each JSON-RPC message that held some of them. */
  pages: unknown[];
  /** Why the list is not whole. */
  problem?: Problem;
  /** The reply that ended it early. */
  refusal?: Fetched;
}

/** Reads every page of `tools/list`. A server that offers no tools need not know the method. */
export async function listTools(channel: Channel, offersTools: boolean): Promise<Listing> {
  let tools: unknown[] = [];
  const pages: unknown[] = [];
  const name = nameOn(channel, 'tools/list');
  const cursors = new Set<string>();
  let cursor: string | undefined;
  for (let page = 0; page < LIMITS.toolPages; page++) {
    const answer = await channel.request('tools/list', { cursor });
    const items = member(answer.result, 'tools');
    // An empty cursor may be a real one, or an encoder's way to write "none". Then it is refused, or starts over.
    const startsOver = textAt(items, 0, 'name') === textAt(tools, 0, 'name');
    if (cursor === '' && (answer.error || (Array.isArray(items) && startsOver))) return { tools, pages };
    if (!Array.isArray(items)) {
      if (!offersTools && answer.error?.code === METHOD_NOT_FOUND) return { tools, pages };
      const refusal = refusalIn(answer.fetched, 'MCP');
      const problem = refusal ? about(name, refusal) : fault('no-tool-list', `${name} gets ${describeAnswer(answer)}`);
      return { tools, pages, problem, refusal: answer.fetched };
    }
    if (tools.length + items.length > LIMITS.entries)
      return { tools, pages, problem: pastLimit('entries', 'the list of tools') };
    tools = tools.concat(items);
    pages.push(jsonIn(answer.fetched));
    cursor = textAt(answer.result, 'nextCursor');
    if (cursor === undefined) return { tools, pages };
    if (cursors.has(cursor)) {
      return {
        tools,
        pages,
        problem: fault('cursor-loop', `tools/list gives the cursor ${quote(cursor)} again, so it never ends`),
      };
    }
    cursors.add(cursor);
  }
  return { tools, pages, problem: pastLimit('toolPages', 'the list of tools') };
}
