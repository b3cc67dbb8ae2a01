import type { VisitOptions } from '../../crawl/options.js';
import type { Check } from '../../store/registry/checks.js';

/** What the registry tells the process that audits. It starts with `Setup`. */
export interface Setup {
  db: string;
  options: VisitOptions;
}

export interface Order extends Check {
  /** Its audit ends the process, so it is to be stored as undecided. */
  isFatal?: boolean;
}

export type Reply =
  | { kind: 'ready' }
  | { kind: 'refused' | 'notice'; message: string }
  /** `next` is the URL that now waits in its stead. */
  | { kind: 'stored'; name: string; next?: string }
  /** Trouble of our own kept it from a result. */
  | { kind: 'put-off'; name: string; message: string };
