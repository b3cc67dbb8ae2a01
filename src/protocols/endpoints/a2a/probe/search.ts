import { distinct } from '../../../base/values.js';
import type { Staged } from '../../../engine/facts.js';
import { about, fault, type Problem } from '../../../model/problems.js';
import type { Fetched } from '../../../observe/fetch.js';
import type { DeclaredEndpoint } from '../../kit/protocol.js';
import type { Group, Prober } from '../prober.js';
import { BYTE_ORDER_MARK, documentProblem } from '../refusals.js';
import { looksLikeCard } from './card.js';

const CURRENT = '/.well-known/agent-card.json';
const OLDER = '/.well-known/agent.json';

const NOT_A_CARD = fault(
  'not-a-card',
  'this is JSON, but not an A2A card: it has no skills, interfaces or input modes',
);

export interface Search extends Staged {
  card?: Fetched;
}

interface Miss {
  url: string;
  problem: Problem;
}

export function namesCard({ kind, url }: Pick<DeclaredEndpoint, 'kind' | 'url'>): boolean {
  return kind === 'a2a-card' || /\.json(?:$|[?#])/i.test(url);
}

/** Where the card may be, best first. A service's own path comes before its origin, which may host several agents. */
function placesFor(url: string, isCard: boolean): string[] {
  if (isCard) return distinct([url, url.replace(CURRENT, OLDER)]);
  const { origin, pathname } = new URL(url);
  const base = origin + pathname.replace(/(?<!\/)\/+$/, '');
  return distinct([base + CURRENT, url, origin + CURRENT, base + OLDER, origin + OLDER]);
}

function whyNotFound(misses: Miss[]): Problem {
  const telling =
    misses.find(({ problem }) => problem.outcome === 'inconclusive') ??
    misses.find(({ url, problem }) => problem.reason !== 'not-found' && new URL(url).pathname === CURRENT) ??
    misses.find(({ problem }) => problem.reason !== 'not-found');
  if (telling) return about(telling.url, telling.problem);
  return fault('not-found', `no card is served at ${misses.map(({ url }) => url).join(' or ')}`);
}

function olderPathProblem(url: string, misses: Miss[]): Problem {
  const current = misses.filter((miss) => miss.url.includes(CURRENT));
  const cause = whyNotFound(current);
  if (cause.outcome === 'inconclusive') return cause;
  return fault('older-path', `found at the older path only, ${url}; ${cause.message}`, {
    found: OLDER,
    expected: CURRENT,
  });
}

export async function findCard({ url, members }: Group<DeclaredEndpoint>, prober: Prober): Promise<Search> {
  const address = prober.addressProblem(url);
  if (address) return { stages: { address } };
  const isCard = namesCard(members[0]);
  const misses: Miss[] = [];
  for (const place of placesFor(url, isCard)) {
    const isService = !isCard && place === url;
    // The service may share its URL with an MCP server, which can answer a GET with a stream.
    const fetched = await prober.getJson(place, isService ? { until: {} } : undefined);
    if (looksLikeCard(fetched.document?.value)) {
      const path = place !== url && place.includes(OLDER) ? olderPathProblem(place, misses) : null;
      return {
        card: fetched,
        stages: { address: null, found: null, path, bom: fetched.document?.hasBom ? BYTE_ORDER_MARK : null },
      };
    }
    // A service owes no answer to a GET, so its refusal explains nothing. Its silence may still hide a card.
    if (isService && fetched.problem?.outcome !== 'inconclusive') continue;
    misses.push({ url: place, problem: documentProblem(fetched, 'A2A') ?? NOT_A_CARD });
    if (!isService && fetched.stoppedAt === 'connection' && fetched.redirects.length === 0) break;
  }
  return { stages: { address: null, found: whyNotFound(misses) } };
}
