import type { Report } from '../../model/report.js';
import type { Gated } from '../gate/gate.js';
import type { Outline } from '../outline.js';
import type { EvidenceView } from './evidence.js';

/** What each section of one report is drawn from. */
export interface View {
  report: Report;
  outline: Outline;
  /** Not set when evidence is withheld. */
  evidence?: EvidenceView;
  gated: Gated;
  /** Dates before this are shown as passed. */
  now: number;
  /** An element id that is unique in the page. */
  id(name: string): string;
}
