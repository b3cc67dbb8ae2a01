import type { Site } from '../site.js';

/** Leaves a name out of the zone's NSEC chain, as when records are added to a zone that is not signed again. */
export function omitFromChain(options: { name: string }, site: Site): void {
  site.zone.omitFromChain(`${options.name}.${site.domain}`);
}
