import type { State } from '../model/report.js';
import { RECORDLESS } from '../protocols/index.js';
import { DROPPED, FAILED, STANDINGS } from './search/places.js';

/** What `offersOf` needs of a listing. `entries` and `dropped` are targets. */
export interface Offering {
  name: string;
  state: State;
  anchored: 0 | 1;
  entries?: number | null;
  /** The state in which `entries` was seen. */
  entriesState?: State | null;
  dropped?: number | null;
}

/** The agents of one target that search is to find. */
export interface Offer {
  /** Of the listing. */
  name: string;
  target: number;
  standing: number;
  anchored: 0 | 1;
}

/**
 * Of a domain's listings in one profile, in order of name, one that DNS leads to overrides the rest. With no record to
 * say which document is the one, those at other URLs, such as nested ones, stay beside it.
 */
export function offersOf(domain: string, profile: string, listings: Offering[]): Offer[] {
  const anchors = listings.filter(({ anchored }) => anchored);
  const anchor = anchors.find(({ name }) => name === domain) ?? anchors[0];
  return listings.flatMap(({ name, state, anchored, entries, entriesState, dropped }) => {
    if (dropped) return { name, target: dropped, standing: DROPPED, anchored };
    const isOverridden = anchor && anchor.name !== name && (anchored || !RECORDLESS.includes(profile));
    if (!entries || isOverridden) return [];
    // A failure stands until an audit passes: one that could not be decided does not clear it.
    return { name, target: entries, standing: entriesState === 'failed' ? FAILED : STANDINGS.indexOf(state), anchored };
  });
}
