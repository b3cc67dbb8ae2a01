import { LIMITS } from '../../base/limits.js';
import type { Collection, Subject } from '../../engine/facts.js';
import { fault, type Problem, pastLimit } from '../../model/problems.js';
import { hasClass } from '../../model/reasons.js';
import { fetchEverywhere } from '../../observe/every-address.js';
import type { Fetched } from '../../observe/fetch.js';
import { fetchDeclared } from '../kit/declared.js';
import { documentUrl, isPointedTo, isPublishedAt, mayHideDocument } from '../kit/locators.js';
import type { Collecting } from '../kit/protocol.js';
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
  /** Why some catalogs may be missing. */
  gap?: Problem;
}

const CONTROL = { path: '/.well-known/assay-control.json' };
const NO_AGENTMAPS = { subjects: [] };

/** A path that a crawler is told to leave alone publishes nothing to it. */
const isUnseen = (fetched: Fetched): boolean =>
  mayHideDocument(fetched) && !hasClass(fetched.problem?.reason, 'refusal');

async function atWellKnownPaths({ target, observer }: Collecting): Promise<Fetched[]> {
  const looks = await Promise.all(
    [ARD, AI_CATALOG].map(async (locator) => ({
      locator,
      fetched: await fetchEverywhere(observer, documentUrl(target, locator), locator.fetchOptions),
    })),
  );
  const all = looks.map(({ fetched }) => fetched);
  // Beside a catalog, JSON that only resembles one is either a second catalog or the site's catch-all.
  if (looks.some(({ locator, fetched }) => isPointedTo(locator, fetched) && !isPublishedAt(locator, fetched, all)))
    all.push(await observer.fetchJson(documentUrl(target, CONTROL)));
  const kept = looks.filter(({ locator, fetched }) => isPublishedAt(locator, fetched, all) || isUnseen(fetched));
  return Promise.all(kept.map(({ locator, fetched }) => fetchDeclared(observer, fetched.url, locator.fetchOptions)));
}

/** What the `Agentmap` lines lead to, beside the catalogs that are known already. */
async function atAgentmaps({ target, observer }: Collecting, known: Fetched[]): Promise<Omit<Found, 'wellKnown'>> {
  const urls = await agentmapsOf(target.host, observer);
  const fetched: Fetched[] = [];
  const subjects: Subject<Pointer>[] = [];
  for (const url of urls.slice(0, LIMITS.documents)) {
    const earlier = known.find((one) => one.url === url || one.finalUrl === url);
    const one = earlier ?? (await fetchDeclared(observer, url));
    const isCatalog = isPointedTo(ARD, one);
    if (isCatalog && !earlier) fetched.push(one);
    const problem = isCatalog ? undefined : (one.problem ?? fault('other-json', 'JSON, but not a catalog'));
    subjects.push({ label: url, value: { url, problem }, evidence: one.evidence });
  }
  const gap = urls.length > LIMITS.documents ? pastLimit('documents', 'the number of Agentmap lines') : undefined;
  return { fetched, agentmaps: { subjects, gap }, gap };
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
