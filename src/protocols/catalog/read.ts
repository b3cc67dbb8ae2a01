import { member, textAt } from '../../base/values.js';
import type { Collection, FactsOf, Subject } from '../../engine/facts.js';
import { notAttempted } from '../../model/problems.js';
import type { Fetched } from '../../observe/fetch.js';
import { NEEDS_DOMAIN } from '../kit/anchoring.js';
import { contentOf, derivedFrom, type FetchFact, fetchSubject, subjectAt } from '../kit/documents.js';
import type { Collecting, Reading } from '../kit/protocol.js';
import { isFromOtherSite } from '../kit/published.js';
import { NOT_SERVED } from '../kit/rules/documents.js';
import { fetchArtifacts } from './artifacts.js';
import type { COLLECTIONS } from './collections.js';
import { entriesIn, isCard } from './entries.js';
import { findCatalogs } from './find.js';
import { domainIn, publisherOf } from './identifiers.js';
import { type Listing, linksIn, releaseOf, unfold } from './listings.js';
import { CATALOG_TYPE, type Edition, editionOf } from './locators.js';
import type { Alignment, PathsFact } from './rules.js';

/** A trust manifest, and the entry that has it. A host's has none. */
export interface Manifest {
  subject: Subject;
  item?: Listing;
}

export interface CatalogReading extends Reading {
  /** The trust manifests that AI Catalog's rules apply to. */
  manifests: Manifest[];
}

function fetchOf(fetched: Fetched): Subject<FetchFact> {
  const subject = fetchSubject(fetched);
  const allowedTypes = editionOf(fetched) === 'ard' ? [] : [CATALOG_TYPE, 'application/json'];
  return { ...subject, value: { ...subject.value, allowedTypes } };
}

function presentAt(holder: Subject, ...path: string[]): Subject[] {
  return member(holder.value, ...path) === undefined ? [] : [subjectAt(holder, ...path)];
}

/** AI Catalog's release candidate, which calls itself 0.9, does not define `trustManifest` and so forbids failing it. */
const definesManifest = (catalog?: Subject): boolean => member(catalog?.value, 'specVersion') !== '0.9';

function alignmentOf({ subject, item }: Manifest): Subject<Alignment>[] {
  const identity = textAt(subject.value, 'identity');
  const publisher = publisherOf(textAt(item?.subject.value, 'identifier'));
  if (identity === undefined || !publisher) return [];
  return [derivedFrom(subjectAt(subject, 'identity'), { identity, domain: domainIn(identity), publisher })];
}

function pathsOf(wellKnown: Fetched[], files: Listing[], items: Listing[]): Subject<PathsFact>[] {
  if (wellKnown.length === 0 || wellKnown.some(({ document }) => !document)) return [];
  const [ard, aiCatalog] = (['ard', 'ai-catalog'] as const).map((edition) => {
    const file = files.find((one) => one.edition === edition && !one.isMapped);
    const own = items.filter(({ subject }) => subject.parent === file?.subject);
    return file && own.map((item) => ({ entry: item.subject.value, release: releaseOf(item) }));
  });
  const evidence = wellKnown.flatMap((fetched) => fetched.evidence);
  return [{ label: wellKnown[0]?.url ?? '', value: { ard, aiCatalog }, evidence }];
}

export async function read(context: Collecting): Promise<CatalogReading> {
  const { target, observer, given } = context;
  const { fetched, wellKnown, agentmaps, linked = [], gap: unread } = await findCatalogs(context);
  const fetches = fetched.map(fetchOf);
  const files = fetched.flatMap((one, index): Listing[] => {
    const subject = contentOf(fetches[index] as Subject<FetchFact>);
    const isMapped = !given && !target.url && !wellKnown.includes(one);
    return subject ? [{ subject, edition: editionOf(one), base: given ? undefined : one.finalUrl, isMapped }] : [];
  });
  const { catalogs, items, gap } = unfold(files);
  const cards = await fetchArtifacts(items.filter(isCard), observer);

  const of = (listings: Listing[], edition?: Edition): Collection => ({
    subjects: listings.filter((one) => !edition || one.edition === edition).map(({ subject }) => subject),
    gap: listings === items ? gap : undefined,
  });
  const ofEntries = items
    .filter(({ subject, edition }) => edition === 'ard' || definesManifest(subject.parent))
    .flatMap((item) => presentAt(item.subject, 'trustManifest').map((subject) => ({ subject, item })));
  const ofHosts = of(catalogs, 'ai-catalog')
    .subjects.filter(definesManifest)
    .flatMap((catalog) => presentAt(catalog, 'host', 'trustManifest').map((subject) => ({ subject })));
  const manifests = [...ofHosts, ...ofEntries.filter(({ item }) => item.edition === 'ai-catalog')];
  const publishers = items.flatMap(({ subject }) => {
    const publisher = publisherOf(textAt(subject.value, 'identifier'));
    return publisher && target.host ? derivedFrom(subject, { publisher, domain: target.host }) : [];
  });
  const hasLaterManifests = items.some(({ subject }) => member(subject.value, 'trustManifests') !== undefined);
  const unlocated = given ? NOT_SERVED : target.url ? notAttempted('url-target', 'the target is a URL') : undefined;

  return {
    fetched,
    // A URL is left to the kit, which knows whether it is a well-known one.
    anchored: target.url
      ? undefined
      : wellKnown.some(({ document }) => document) && !wellKnown.some((one) => isFromOtherSite(one, target.host)),
    ...entriesIn(items, cards, target.host),
    ...linksIn(items, linked, [target.name, ...fetched.map(({ url }) => url)]),
    unread: [{ url: target.name, problem: unread ?? gap }, ...agentmaps.subjects.map(({ value }) => value)],
    manifests,
    notes: hasLaterManifests ? ['"trustManifests" is from a later revision of AI Catalog, and was not checked'] : [],
    facts: {
      fetches: { subjects: fetches, gap: unread },
      agentmaps: { ...agentmaps, gap: unlocated ?? agentmaps.gap },
      paths: { subjects: pathsOf(wellKnown, files, items), gap: unlocated },
      catalogs: of(catalogs),
      aiCatalogs: of(catalogs, 'ai-catalog'),
      entries: of(items),
      ardEntries: of(items, 'ard'),
      aiEntries: of(items, 'ai-catalog'),
      extensions: {
        subjects: [...catalogs, ...items]
          .filter(({ edition }) => edition === 'ai-catalog')
          .map(({ subject }) => subject)
          .concat(manifests.map(({ subject }) => subject))
          .flatMap((holder) => presentAt(holder, 'extensions')),
        gap,
      },
      publishers: { subjects: publishers, gap: target.host ? gap : NEEDS_DOMAIN },
      linkedCards: {
        subjects: [...cards].map(([{ subject }, card]) => ({
          ...derivedFrom(subject, { card, version: textAt(subject.value, 'version') }),
          evidence: card.evidence,
        })),
      },
      trustManifests: { subjects: [...ofHosts, ...ofEntries].map(({ subject }) => subject), gap },
      aiTrustManifests: { subjects: manifests.map(({ subject }) => subject), gap },
      alignments: { subjects: ofEntries.flatMap(alignmentOf), gap },
    } satisfies FactsOf<typeof COLLECTIONS>,
  };
}
