import type { Target } from '../base/target.js';
import type { Run } from '../model/report.js';
import type { Control } from '../observe/block.js';
import type { Observer } from '../observe/observer.js';
import { DEFAULT_PROTOCOLS, PROTOCOLS } from '../protocols/index.js';
import { wellKnownPlaces } from '../protocols/kit/presence.js';
import type { Collecting, Given, Protocol } from '../protocols/kit/protocol.js';
import { flagsAmong } from './options.js';
import { summariseReport } from './replay/report-summary.js';

export function protocolsIn({ profiles }: Pick<Run, 'profiles'>): Protocol[] {
  return PROTOCOLS.filter(({ id }) => profiles.includes(id));
}

/** The places that show whether a site refuses us everywhere. A profile that is off must not sway a verdict. */
export function controlsFor(profiles: string[]): Control[] {
  return wellKnownPlaces(PROTOCOLS.filter((one) => DEFAULT_PROTOCOLS.includes(one) || profiles.includes(one.id)));
}

export function contextOf(target: Target, observer: Observer, run: Run, given?: Given): Collecting {
  // A replay must know no more of the run than the live audit did.
  const planned = { ...run, staging: flagsAmong(run.staging) };
  return { target, observer, run: planned, given, summariseReport, now: Date.parse(run.at ?? run.observedAt) };
}
