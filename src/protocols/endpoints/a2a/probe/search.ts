import { distinct } from '../../../../base/values.js';
import { looksLikeCard } from '../../../kit/a2a/card.js';
import type { DeclaredEndpoint } from '../../../kit/protocol.js';
import type { Group, Prober } from '../../prober.js';
import { firstBytesOf } from '../../said.js';
import { type CardSearchFact, CURRENT_PATH, OLDER_PATH, type Place } from '../rules/cards.js';

export function namesCard({ kind, url }: Pick<DeclaredEndpoint, 'kind' | 'url'>): boolean {
  return kind === 'a2a-card' || /\.json(?:$|[?#])/i.test(url);
}

/** Where the card may be, best first. A service's own path comes before its origin, which may host several agents. */
export function placesFor(url: string, isCard: boolean): string[] {
  if (isCard) return distinct([url, url.replace(CURRENT_PATH, OLDER_PATH)]);
  const { origin, pathname } = new URL(url);
  const base = origin + pathname.replace(/(?<!\/)\/+$/, '');
  return distinct([base + CURRENT_PATH, url, origin + CURRENT_PATH, base + OLDER_PATH, origin + OLDER_PATH]);
}

export async function seekCard(
  { url, members }: Group<DeclaredEndpoint>,
  prober: Prober,
): Promise<Partial<CardSearchFact>> {
  const isCard = namesCard(members[0]);
  const misses: Place[] = [];
  for (const place of placesFor(url, isCard)) {
    const isService = !isCard && place === url;
    // The service may share its URL with an MCP server, which can answer a GET with a stream.
    const fetched = await prober.getJson(place, isService ? { until: {} } : undefined);
    if (looksLikeCard(fetched.document?.value)) {
      return { misses, found: { url: place, fetched }, cardUrl: fetched.url, firstBytes: firstBytesOf(fetched) };
    }
    // A service owes no answer to a GET, so its refusal explains nothing. Its silence may still hide a card.
    if (isService && fetched.problem?.outcome !== 'inconclusive') continue;
    misses.push({ url: place, fetched });
    if (!isService && fetched.stoppedAt === 'connection' && fetched.redirects.length === 0) break;
  }
  return { misses };
}
