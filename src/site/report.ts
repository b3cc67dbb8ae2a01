import type { EcosystemSummary } from './summary.js';

export interface EcosystemReportOptions {
  /** The SQLite file of a crawl. It may be read while the crawl runs. */
  db: string;
  /** The folder of the site. An earlier site in it is replaced; other files are left alone. */
  out: string;
  /** Which crawl in the database, counted from 1. Default: the latest. */
  crawl?: number;
  /** The earlier crawl to compare it with. Default: the last one that is finished and no spot check. */
  from?: number;
  /** The heading of the front page. */
  title?: string;
  /** `false` leaves DNS answers and HTTP exchanges out of the publishers' pages. */
  evidence?: boolean;
  /** Stops the build, which leaves the folder as it was. */
  signal?: AbortSignal;
  /** Called when a `summary.signed.json` of other figures was moved out of the way. */
  onSuperseded?(from: string, to: string): void;
}

/** Writes a static site about one crawl, and returns what its `summary.json` holds. It uses no network. */
export async function ecosystemReport(options: EcosystemReportOptions): Promise<EcosystemSummary> {
  // The chart libraries are slow to load, and nothing else needs them.
  const { buildSite } = await import('./build.js');
  return buildSite(options);
}
