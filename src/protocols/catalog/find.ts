import { LIMITS } from '../../base/limits.js';
import type { Collection, Subject } from '../../engine/facts.js';
import { fault, type Problem, pastLimit } from '../../model/problems.js';
import type { Fetched } from '../../observe/fetch.js';
import { fetchDeclared } from '../kit/declared.js';
import { documentUrl } from '../kit/locators.js';
import type { Collecting } from '../kit/protocol.js';
import { askPaths, isFromOtherSite, isPointedTo, mayHideDocument } from '../kit/published.js';
import { agentmapsOf } from './agentmap.js';
import { AI_CATALOG, ARD } from './locators.js';

/** A URL that is said to hold a catalog, and why it gave none. */
export interface Pointer {
  url: string;
  problem?: Problem;
}

export interface Found {
  /** The catalogs to judge. */
  fetched: Fetched[];
  /** Those of them that are at the domain's well-known paths. */
  wellKnown: Fetched[];
  agentmaps: Collection<Pointer>;
  /** Other sites' catalogs that robots.txt names beside the domain's own. Read here, they would share its state. */
  linked?: string[];
  /** Why some catalogs may be missing. */
  gap?: Problem;
}

const NO_AGENTMAPS = { subjects: [] };

async function atWellKnownPaths({ target, observer }: Collecting): Promise<Fetched[]> {
  const looks = await askPaths([ARD, AI_CATALOG], target, observer);
  const kept = looks.filter(({ fetched, isPublished }) => isPublished || mayHideDocument(fetched));
  return Promise.all(kept.map(({ locator, fetched }) => fetchDeclared(observer, fetched.url, locator.fetchOptions)));
}

/** What the `Agentmap` lines lead to, beside the catalogs that are known already. */
async function atAgentmaps({ target, observer }: Collecting, known: Fetched[]): Promise<Omit<Found, 'wellKnown'>> {
  const urls = await agentmapsOf(target.host, observer);
  const fetched: Fetched[] = [];
  const linked: string[] = [];
  const subjects: Subject<Pointer>[] = [];
  for (const url of urls.slice(0, LIMITS.documents)) {
    const earlier = known.find((one) => one.url === url || one.finalUrl === url);
    const one = earlier ?? (await fetchDeclared(observer, url));
    const isCatalog = isPointedTo(ARD, one);
    if (isCatalog && !earlier) {
      if (known.length > 0 && isFromOtherSite(one, target.host)) linked.push(url);
      else fetched.push(one);
    }
    const problem = isCatalog ? undefined : (one.problem ?? fault('other-json', 'JSON, but not a catalog'));
    subjects.push({ label: url, value: { url, problem }, evidence: one.evidence });
  }
  const gap = urls.length > LIMITS.documents ? pastLimit('documents', 'the number of Agentmap lines') : undefined;
  return { fetched, linked, agentmaps: { subjects, gap }, gap };
}

/** The catalogs of a target. What is not recognisably one is left out, unless it was named to us. */
export async function findCatalogs(context: Collecting): Promise<Found> {
  const { target, observer, given } = context;
  if (given)
    return { fetched: given.kind === 'document' ? [given.fetched] : [], wellKnown: [], agentmaps: NO_AGENTMAPS };
  if (target.url && documentUrl(target, ARD) === documentUrl(target, AI_CATALOG)) {
    const { fetchOptions } = target.url.endsWith(AI_CATALOG.path) ? AI_CATALOG : ARD;
    const fetched = [await fetchDeclared(observer, target.url, fetchOptions)];
    return { fetched, wellKnown: [], agentmaps: NO_AGENTMAPS };
  }
  const served = await atWellKnownPaths(context);
  if (target.url) return { fetched: served, wellKnown: [], agentmaps: NO_AGENTMAPS };
  const mapped = await atAgentmaps(context, served);
  return { ...mapped, fetched: [...served, ...mapped.fetched], wellKnown: served };
}
