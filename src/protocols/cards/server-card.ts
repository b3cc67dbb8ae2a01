import { distinct, listAt, textAt } from '../../base/values.js';
import { firstName } from '../../engine/naming.js';
import { privateAddress } from '../kit/address.js';
import { derivedFrom, itemsOf } from '../kit/documents.js';
import { plainEntry } from '../kit/entries.js';
import { isHeldToV1, remotesOf } from '../kit/server-card.js';
import type { Contents, Served } from './collections.js';

export function readServerCard({ subject, base, auditedHost }: Served): Contents {
  const { value } = subject;
  const said = (field: string): string | undefined => textAt(value, field) ?? textAt(value, 'serverInfo', field);
  const [name = 'mcp'] = firstName(said('name'), said('title'));
  const card = { ...subject, entries: [name] };
  const isV1 = isHeldToV1(value);
  const remotes = remotesOf(card, base);
  // What a v1 card must not say is its own fault, and no matter for the probes.
  const probed = remotes.filter(
    ({ url }) => !isV1 || (/^https?:\/\/\S+$/.test(url) && !privateAddress({ url, auditedHost })),
  );
  const tools = isV1 ? [] : distinct(listAt(value, 'tools').flatMap((tool) => textAt(tool, 'name') ?? []));
  const entry = plainEntry(card, {
    name,
    identity: `mcp:${name}`,
    type: 'mcp',
    title: said('title'),
    description: said('description'),
    endpoint: remotes[0]?.url,
    capabilities: tools,
    protocols: ['mcp'],
  });
  const addresses = remotes.map(({ url, at }) => derivedFrom(at, { url, auditedHost }));
  return {
    entries: [entry],
    endpoints: probed.map(({ url, transport }) => ({ kind: 'mcp', url, transport, tools, declaredBy: card })),
    facts: {
      anyServerCards: { subjects: [card] },
      ...(isV1 && {
        serverCards: { subjects: [card] },
        serverRemotes: { subjects: addresses, gap: itemsOf([card], 'remotes').gap },
      }),
    },
  };
}
