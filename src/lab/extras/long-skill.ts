import type { Site } from '../site.js';

/** Adds lines to the text at a route. */
export function longSkill({ at, lines }: { at: string; lines: number }, site: Site): void {
  site.setRoute(at, { body: site.body(at).toString() + 'One more rule.\n'.repeat(lines) });
}
