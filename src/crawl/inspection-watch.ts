import { remember } from '../base/values.js';
import type { CertificatesSeen } from '../store/model.js';
import type { JobOutcome } from '../store/results.js';
import { CrawlStopped } from './options.js';

/** Unrelated sites under one unknown issuer that stop a crawl which has run out of targets, and trusted none. */
const FEWEST_SITES = 3;
/** Those in a row that stop it on the way: before any certificate was trusted, and after. */
const SITES_IN_A_ROW = { atFirst: 10, later: 100 };

/** What one process has seen since it last met a certificate that it trusts. */
interface Streak {
  hasTrusted: boolean;
  sitesByIssuer: Map<string, Set<string>>;
  held: JobOutcome[];
}

/**
 * Tells sites with a private CA from a network that inspects TLS. An outcome that met an unknown issuer is held back
 * until a trusted certificate shows that the network is not the cause. What is never stored stays on the frontier.
 */
export class InspectionWatch {
  private readonly streaks = new Map<string, Streak>();

  /** Rejected visits end sooner than trusted ones, so a row must be longer than what can be under way at once. */
  constructor(private readonly concurrency: number) {}

  /** The outcomes to store now. */
  sift(outcomes: JobOutcome[]): JobOutcome[] {
    return outcomes.flatMap((claimed) => {
      const [, outcome] = claimed;
      return 'tls' in outcome && outcome.tls ? this.note(outcome.tls, claimed) : [claimed];
    });
  }

  private note({ visitor, unknown }: CertificatesSeen, claimed: JobOutcome): JobOutcome[] {
    const streak = remember(this.streaks, visitor, () => ({ hasTrusted: false, sitesByIssuer: new Map(), held: [] }));
    if (!unknown) {
      streak.hasTrusted = true;
      streak.sitesByIssuer.clear();
      return [...streak.held.splice(0), claimed];
    }
    remember(streak.sitesByIssuer, unknown.issuer, () => new Set()).add(unknown.site);
    streak.held.push(claimed);
    return [];
  }

  /** Throws once the network is to blame. `isLast` says that no further outcome is on its way. */
  requireClearView(isLast = false): void {
    for (const { hasTrusted, sitesByIssuer } of this.streaks.values()) {
      const inARow = Math.max(SITES_IN_A_ROW[hasTrusted ? 'later' : 'atFirst'], 2 * this.concurrency);
      const enough = isLast && !hasTrusted ? FEWEST_SITES : inARow;
      for (const [issuer, { size }] of sitesByIssuer) {
        if (size < enough) continue;
        throw new CrawlStopped(
          `${size} unrelated sites in a row show certificates from one unknown issuer, ${issuer}: ` +
            'this network seems to inspect TLS (crawl from another, or give its root with --ca and --again)',
        );
      }
    }
  }

  /** Gives up what is held, once it has passed `requireClearView`. */
  release(): JobOutcome[] {
    this.requireClearView(true);
    return [...this.streaks.values()].flatMap(({ held }) => held.splice(0));
  }
}
