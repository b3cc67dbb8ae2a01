import type { Report } from '../../model/report.js';
import type { Outline } from '../outline.js';
import type { EvidenceView } from './evidence.js';

/** What each section of one report is drawn from. */
export interface View {
  report: Report;
  outline: Outline;
  /** Not set when evidence is withheld. */
  evidence?: EvidenceView;
  /** Checks that a baseline covers. */
  known: ReadonlySet<string>;
  /** An element id that is unique in the page. */
  id(name: string): string;
}
