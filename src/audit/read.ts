import type { Target } from '../base/target.js';
import type { Io } from '../model/evidence.js';
import type { Run } from '../model/report.js';
import { Observer } from '../observe/observer.js';
import { PROTOCOLS } from '../protocols/index.js';
import { wellKnownPlaces } from '../protocols/kit/presence.js';
import type { Collecting, Given, Protocol } from '../protocols/kit/protocol.js';
import { type Located, locateAndRead } from '../protocols/kit/read.js';
import { flagsAmong } from './options.js';
import { summariseReport } from './replay/report-summary.js';

export function protocolsIn({ profiles }: Pick<Run, 'profiles'>): Protocol[] {
  return PROTOCOLS.filter(({ id }) => profiles.includes(id));
}

export function contextOf(target: Target, observer: Observer, run: Run, given?: Given): Collecting {
  // A replay must know no more of the run than the live audit did.
  const planned = { ...run, staging: flagsAmong(run.staging) };
  return { target, observer, run: planned, given, summariseReport, now: Date.parse(run.at ?? run.observedAt) };
}

/** What a target publishes, by profile, as a client would find it. Tiers are proven; nothing is probed or judged. */
export async function readTarget(target: Target, io: Io, run: Run): Promise<Record<string, Located>> {
  const observer = new Observer(io, run.trustAnchors, wellKnownPlaces(PROTOCOLS));
  const context = contextOf(target, observer, { ...run, optIns: [] });
  const among = protocolsIn(run);
  return Object.fromEntries(
    await Promise.all(among.map(async (protocol) => [protocol.id, await locateAndRead(protocol, among, context)])),
  );
}
