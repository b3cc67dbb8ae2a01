import { siteOf } from '../../base/registrable.js';
import { MINUTE } from '../../base/time.js';

export interface Refusal {
  refused: 'opted-out' | 'queue-full' | 'too-soon' | 'busy';
  message: string;
  /** In seconds. */
  retryAfter?: number;
}

const HOUR = 60 * MINUTE;
/** A wildcard gives a site any number of hosts. */
export const AT_ONE_SITE_HOURLY = 60;

/** How often visitors, all taken together, may have one host or site audited. */
export class Cooldowns {
  /** The hosts submitted within the last hour, oldest first. */
  private recent: { host: string; site: string; at: number }[] = [];

  /** In milliseconds. 0 lifts both limits. */
  constructor(private readonly cooldown: number) {}

  refusal(host: string, now = Date.now()): Refusal | undefined {
    if (this.cooldown === 0) return undefined;
    const site = siteOf(host);
    const atSite = this.recent.filter((one) => one.site === site);
    const hostFreeAt = (atSite.findLast((one) => one.host === host)?.at ?? 0) + this.cooldown;
    const siteFreeAt = (atSite.at(-AT_ONE_SITE_HOURLY)?.at ?? 0) + HOUR;
    const retryAfter = Math.ceil((Math.max(hostFreeAt, siteFreeAt) - now) / 1000);
    if (retryAfter <= 0) return undefined;
    const cause =
      siteFreeAt > now
        ? `${site} has had ${AT_ONE_SITE_HOURLY} checks within the hour`
        : `${host} was checked a moment ago`;
    return { refused: 'too-soon', message: `${cause}; try again in ${retryAfter} s`, retryAfter };
  }

  note(host: string, now = Date.now()): void {
    const oldest = now - Math.max(HOUR, this.cooldown);
    this.recent = [...this.recent.filter(({ at }) => at > oldest), { host, site: siteOf(host), at: now }];
  }
}
