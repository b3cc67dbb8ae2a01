import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import type { ReadableStream } from 'node:stream/web';
import type { AgentCard } from '@a2a-js/sdk';
import {
  type Client,
  ClientFactory,
  DefaultAgentCardResolver,
  JsonRpcTransportFactory,
  RestTransportFactory,
} from '@a2a-js/sdk/client';
import { LIMITS } from '../base/limits.js';
import { parseJson } from '../model/document.js';
import { decodedChunks } from '../net/http-body.js';
import { namesCard, placesFor } from '../protocols/endpoints/a2a/probe/search.js';
import { looksLikeCard } from '../protocols/kit/a2a/card.js';
import type { Connecting } from './connect.js';

/** The SDK would read a body of any size, and look in one place only. */
async function findCard({ endpoint, fetch, signal }: Connecting): Promise<unknown> {
  const places = placesFor(endpoint.url, namesCard(endpoint));
  const tried: string[] = [];
  for (const place of places) {
    const { ok, status, headers, body } = await fetch(place, { signal, headers: { 'a2a-version': '1.0' } });
    tried.push(`${place} (${status})`);
    if (!ok || !body || headers.get('content-type')?.includes('event-stream')) {
      await body?.cancel();
      continue;
    }
    const chunks = decodedChunks(Readable.fromWeb(body as ReadableStream), '', LIMITS.endpointBytes);
    const card = parseJson(await buffer(chunks).catch(() => Buffer.alloc(0))).document?.value;
    if (looksLikeCard(card)) return card;
  }
  throw new Error(`no A2A card is at ${tried.join(', ')}`);
}

export async function connectA2a(connecting: Connecting): Promise<Client> {
  const options = { fetchImpl: connecting.fetch, legacyCompat: { enabled: true } };
  const factory = new ClientFactory({
    transports: [new JsonRpcTransportFactory(options), new RestTransportFactory(options)],
    cardResolver: new DefaultAgentCardResolver(options),
  });
  return factory.createFromAgentCard((await findCard(connecting)) as AgentCard);
}
