import { hostOf } from '../../base/names.js';
import { isSameSite } from '../../base/registrable.js';
import type { Target } from '../../base/target.js';
import { hasClass } from '../../model/reasons.js';
import { fetchEverywhere, isServed } from '../../observe/every-address.js';
import type { Fetched } from '../../observe/fetch.js';
import type { Observer } from '../../observe/observer.js';
import { documentUrl, type PathLocator } from './locators.js';

/** What one of a protocol's paths gave. */
export interface PathLook<Locator extends PathLocator = PathLocator> {
  locator: Locator;
  fetched: Fetched;
  isPublished: boolean;
}

/** A name in the same folder that no site has. What it gives is the site's catch-all. */
export function madeUpBeside(path: string): string {
  return path.replace(/[^/.]+(?=[^/]*$)/, 'assay-control');
}

function isRecognised({ recognises, isBare, recognisesText }: PathLocator, fetched: Fetched): boolean {
  const broken = fetched.stoppedAt === 'syntax' && fetched.problem?.reason !== 'html-page' && fetched.response;
  return (
    (broken && recognisesText?.(broken.body.toString())) ||
    isServed(fetched, (value) => recognises(value) && !isBare?.(value))
  );
}

function isResembled({ resembles, isBare }: PathLocator, fetched: Fetched): boolean {
  return isServed(fetched, (value) => !!(resembles?.(value) || isBare?.(value)));
}

/** Whether a URL that the publisher itself gave for the document has it. There, the weaker sign is enough. */
export function isPointedTo(locator: PathLocator, fetched: Fetched): boolean {
  return isRecognised(locator, fetched) || isResembled(locator, fetched);
}

/** Asks each of a protocol's paths, and tells its documents from soft 404s. */
export async function askPaths<Locator extends PathLocator>(
  locators: Locator[],
  target: Target,
  observer: Observer,
): Promise<PathLook<Locator>[]> {
  const looks = await Promise.all(
    locators.map(async (locator) => {
      const fetched = await fetchEverywhere(observer, documentUrl(target, locator), locator.fetchOptions);
      return { locator, fetched, isPublished: isRecognised(locator, fetched) };
    }),
  );
  // Other JSON at every path is a catch-all, and takes no further request to show.
  if (looks.every(({ fetched, isPublished }) => fetched.document && !isPublished)) return looks;
  const withControl = async (look: PathLook<Locator>): Promise<PathLook<Locator>> => {
    const { locator, fetched } = look;
    if (look.isPublished || !isResembled(locator, fetched)) return look;
    const url = documentUrl(target, { path: madeUpBeside(locator.path) });
    const control = await observer.fetchJson(url, locator.fetchOptions);
    return { ...look, isPublished: control.problem?.outcome !== 'inconclusive' && !isResembled(locator, control) };
  };
  return Promise.all(looks.map(withControl));
}

/**
 * A document may be there, unseen. A web page is a soft 404, even one that is too large to read, and a path that a
 * crawler is told to leave alone publishes nothing to it.
 */
export function mayHideDocument({ problem, stoppedAt, mediaType }: Fetched): boolean {
  const isPage = stoppedAt === 'size' && mediaType === 'text/html';
  return problem?.outcome === 'inconclusive' && !isPage && !hasClass(problem.reason, 'refusal');
}

/** Whether a document came from outside the domain's site, once its redirects were followed. */
export function isFromOtherSite({ document, finalUrl }: Fetched, domain: string): boolean {
  return !!document && !isSameSite(hostOf(new URL(finalUrl)), domain);
}

/** Whether the domain serves a document at one of these paths. A parked name redirects them to files that are not its own. */
export function isAtOwnPath(fetched: Fetched, paths: PathLocator[], domain: string): boolean {
  return paths.some(({ path }) => fetched.url === `https://${domain}${path}`) && !isFromOtherSite(fetched, domain);
}
