import { compareText, remember } from '../base/values.js';
import { restsOnRecord } from '../protocols/index.js';
import type { CrawlSummary } from '../store/model.js';
import { isPublished } from '../store/publishers.js';
import type { CrawlReader } from '../store/reader.js';
import { isSeenEmpty, mayHideDocument } from './history.js';
import type { PublisherChange, PublisherVerdict } from './summary.js';

/** What a crawl found of one protocol at one target. */
export interface Result {
  crawl: number;
  verdict: PublisherVerdict | 'absent';
}

export interface Change {
  profile: string;
  kind: PublisherChange;
  before?: Result;
  after?: Result;
}

/** One that published in an earlier crawl, and not in the reported one. */
export interface FormerPublisher {
  /** The last in which it did, and its row there. */
  crawl: CrawlSummary;
  id: number;
  hasStopped: boolean;
}

/** A protocol that a target was seen to publish. */
interface Publication {
  name: string;
  profile: string;
  /** When last seen, so that DNS alone can show that it is not there. */
  hasRecord: boolean;
}

/** Undefined when the crawl did not look, or could not tell whether it is published. */
function resultIn(
  reader: CrawlReader,
  crawl: CrawlSummary,
  { name, profile, hasRecord }: Publication,
): Result | undefined {
  const row = crawl.settings.run.profiles.includes(profile) ? reader.target(crawl.id, name) : undefined;
  if (!row || row.verdict === 'excluded') return undefined;
  const own = reader.profiles(row.id).find(({ id }) => id === profile);
  if (own && row.isPublisher && isPublished(own)) return { crawl: crawl.id, verdict: own.verdict };
  if (own?.verdict === 'inconclusive') return undefined;
  const answered = (): boolean =>
    !mayHideDocument(reader.report(row.id)?.profiles.find(({ id }) => id === profile)?.absence?.reason);
  const isAbsent = hasRecord
    ? row.verdict !== 'inconclusive' || row.isPublisher || own?.verdict === 'absent'
    : isSeenEmpty(row, crawl) || (row.isPublisher && answered());
  return isAbsent ? { crawl: crawl.id, verdict: 'absent' } : undefined;
}

/** `earlier` is newest first, and starts with the crawl that is compared with. */
function changeOf(
  after: Result | undefined,
  earlier: Iterable<Result>,
  since: number,
): [PublisherChange, Result?] | [] {
  const isThere = after && after.verdict !== 'absent';
  let wasThere = false;
  for (const before of earlier) {
    if (before.verdict === 'absent') return isThere && !wasThere ? ['started', before] : [];
    if (!after) return before.crawl === since ? ['notSeen', before] : [];
    if (!isThere) return ['stopped', before];
    if (before.verdict === after.verdict || after.verdict === 'inconclusive') return [];
    if (before.verdict !== 'inconclusive') return [after.verdict === 'fail' ? 'regressed' : 'fixed', before];
    wasThere = true;
  }
  return isThere && !wasThere ? ['firstSeen'] : [];
}

/**
 * Compares the last of `crawls` with each publisher's last decided result up to the crawl `since`, protocol by
 * protocol. So a crawl that got no answer hides no change, and a longer list is no growth.
 */
export function changesIn(
  reader: CrawlReader,
  crawls: CrawlSummary[],
  since: number,
): { changes: Map<string, Change[]>; former: Map<string, FormerPublisher> } {
  const known = new Map<string, { crawl: CrawlSummary; id: number; publications: Map<string, Publication> }>();
  for (const crawl of crawls) {
    for (const { id, name } of reader.publishers(crawl.id)) {
      const { publications } = Object.assign(
        remember(known, name, () => ({ crawl, id, publications: new Map() })),
        { crawl, id },
      );
      for (const { id: profile, anchored } of reader.profiles(id).filter(isPublished))
        publications.set(profile, {
          name,
          profile,
          hasRecord: !name.includes('/') && restsOnRecord(profile, anchored),
        });
    }
  }
  function* resultsUpTo(last: number, publication: Publication): Generator<Result, undefined> {
    for (const crawl of crawls.filter(({ id }) => id <= last).reverse()) {
      const result = resultIn(reader, crawl, publication);
      if (result) yield result;
    }
  }
  const reported = crawls.at(-1) as CrawlSummary;
  const changes = new Map<string, Change[]>();
  const former = new Map<string, FormerPublisher>();
  for (const [name, { crawl, id, publications }] of [...known].sort(([a], [b]) => compareText(a, b))) {
    for (const publication of publications.values()) {
      const after = resultIn(reader, reported, publication);
      const [kind, before] = changeOf(after, resultsUpTo(since, publication), since);
      if (kind) remember(changes, name, () => []).push({ profile: publication.profile, kind, before, after });
    }
    // One that has since opted out keeps no page.
    if (
      crawl === reported ||
      crawls.some((later) => later.id > crawl.id && reader.target(later.id, name)?.verdict === 'excluded')
    )
      continue;
    const lastResults = [...publications.values()].map((one) => resultsUpTo(reported.id, one).next().value);
    former.set(name, { crawl, id, hasStopped: lastResults.every((result) => result?.verdict === 'absent') });
  }
  return { changes, former };
}

/** The publishers with a change of this kind in any of their protocols. */
export function changedBy(changes: Map<string, Change[]>, kind: PublisherChange): string[] {
  return [...changes].flatMap(([name, own]) => (own.some((change) => change.kind === kind) ? name : []));
}
