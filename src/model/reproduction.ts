import type { Result } from './check.js';
import type { Problem } from './problems.js';

/** A check whose row in a report is not its row in the replay. */
export interface Difference {
  check: string;
  /**
   * `contradicted`: the same build gives another outcome. `changed`: this build judges it otherwise.
   * `unrecorded`: it now asks for something that the evidence lacks. `new`, `removed`, `custom`: only one side has it.
   */
  kind: 'contradicted' | 'changed' | 'unrecorded' | 'new' | 'removed' | 'custom';
  reported?: Result['outcome'];
  replayed?: Result['outcome'];
}

/** Why this build cannot confirm what a badge rests on: the evidence lacks a part, or it now shows otherwise. */
export type Doubt = 'unrecorded' | 'differs';

export interface Reproduction {
  /** True when every word of the report was compared. */
  exact: boolean;
  problem?: Problem;
  /** False when no badge can rest on the report. */
  bearsBadges: boolean;
  differences: Difference[];
  /** One for each agent of the report, when another build made it. */
  doubts?: (Doubt | undefined)[];
}
