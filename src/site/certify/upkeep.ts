import { readLedger } from '../../badges/practice/ledger.js';
import { type Practice, type SiteOptions, withPractice } from '../../badges/practice/practice.js';
import { type Revoking, revokeByHand } from '../../badges/practice/revoke.js';
import { type BadgeName, nameOf } from '../../badges/practice/standing.js';
import { issuerOf, readEarlierWork, takeIn } from '../../badges/practice/take-in.js';
import { UsageError } from '../../base/errors.js';
import { renderHtml } from '../../render/html/page.js';
import { sitePages } from './pages.js';

export interface Upkeep {
  badges: BadgeName[];
  warnings: string[];
}

function change(options: SiteOptions, work: (practice: Practice) => Promise<BadgeName[]>): Promise<Upkeep> {
  return withPractice(options, async (practice) => {
    const badges = await work(practice);
    await practice.save(sitePages);
    return { badges, warnings: practice.warnings };
  });
}

/** Revokes the badges of a client or of one agent, and rewrites their pages and pictures. */
export function revokeAtSite(options: SiteOptions & Revoking): Promise<Upkeep> {
  return change(options, async (practice) => revokeByHand(practice, options));
}

/** Takes in what `badge issue` wrote. A new site goes on as those badges were issued. */
export function importBadges(paths: string[], options: SiteOptions): Promise<Upkeep> {
  const work = readEarlierWork(paths);
  const isNew = !readLedger(options.site);
  if (isNew && options.url === undefined)
    throw new UsageError(`${options.site} is a new site: give --url, to say where you will serve it`);
  const asBefore = isNew ? issuerOf(work, options) : {};
  return change({ ...options, ...asBefore }, async (practice) => {
    const records = await takeIn(practice, work, renderHtml);
    return records.map((record) => nameOf(record, practice.ledger));
  });
}
