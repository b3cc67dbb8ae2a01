import type { VisitOutcome, Visitor } from '../store/model.js';
import type { JobOutcome, QueuedJob } from '../store/results.js';

/** Outcomes are committed this often, which bounds the work that a crash can cost. */
const COMMIT_INTERVAL = 200;

export interface Feed {
  claims: Iterator<QueuedJob, undefined>;
  /** How many of them may be under way together, going by the latest outcome. */
  width(latest?: VisitOutcome): number;
}

interface Running extends Feed {
  active: number;
  latest?: VisitOutcome;
}

const hasRoom = (feed: Running): boolean => feed.active < feed.width(feed.latest);

/**
 * Keeps the visitor busy until the feeds are empty, and commits outcomes in batches. When it is stopped, or a visit
 * or a commit throws, what has come back is committed if it can be, and the rest stays on the frontier.
 */
export function drain(
  feeds: Feed[],
  visitor: Visitor,
  commit: (outcomes: JobOutcome[]) => void,
  signal?: AbortSignal,
): Promise<void> {
  return new Promise((resolve, reject) => {
    /** The feeds that may have room, in the order of their turns. */
    const ready = new Set<Running>(feeds.map((feed) => ({ ...feed, active: 0 })));
    const waits = new Set<NodeJS.Timeout>();
    const outcomes: JobOutcome[] = [];
    let isRefillDue = false;
    let active = 0;
    let isOver = false;

    const flush = (): void => {
      if (outcomes.length > 0) commit(outcomes.splice(0));
    };
    const end = (failure?: { error: unknown }): void => {
      if (isOver) return;
      isOver = true;
      clearInterval(timer);
      for (const wait of waits) clearTimeout(wait);
      signal?.removeEventListener('abort', abort);
      try {
        flush();
        if (failure) reject(failure.error);
        else resolve();
      } catch (error) {
        reject(error);
      }
    };
    const fail = (error: unknown): void => end({ error });
    const abort = (): void => fail(signal?.reason);

    const visit = (feed: Running, claim: QueuedJob): void => {
      visitor.visit(claim).then((outcome) => {
        outcomes.push([claim, outcome]);
        active--;
        feed.active--;
        feed.latest = outcome;
        ready.add(feed);
        // Once for all that came back in this turn of the event loop: a burst of sends wakes the resolver only once.
        if (!isRefillDue) setImmediate(fill);
        isRefillDue = true;
      }, fail);
    };
    const fill = (): void => {
      isRefillDue = false;
      try {
        // A Set's iterator also reaches what is added meanwhile, so the feeds take turns.
        for (const feed of ready) {
          if (isOver || active >= visitor.capacity) return;
          ready.delete(feed);
          const claim = hasRoom(feed) && feed.claims.next().value;
          if (!claim) continue;
          ready.add(feed);
          start(feed, claim);
        }
        if (active === 0) end();
      } catch (error) {
        fail(error);
      }
    };
    const start = (feed: Running, claim: QueuedJob): void => {
      active++;
      feed.active++;
      const wait = claim.notBefore ? claim.notBefore - Date.now() : 0;
      if (wait <= 0) {
        visit(feed, claim);
        return;
      }
      const timeout = setTimeout(() => {
        waits.delete(timeout);
        visit(feed, claim);
      }, wait);
      waits.add(timeout);
    };

    const timer = setInterval(() => {
      try {
        flush();
        fill();
      } catch (error) {
        fail(error);
      }
    }, COMMIT_INTERVAL);
    signal?.addEventListener('abort', abort);
    if (signal?.aborted) abort();
    else fill();
  });
}
