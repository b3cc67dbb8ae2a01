import { messageOf } from '../base/errors.js';
import type { Target } from '../base/target.js';
import { formatTime } from '../base/time.js';
import type { Suite } from '../model/check.js';
import type { Transport } from '../model/exchange.js';
import { Network } from '../net/network.js';
import type { NetworkOptions } from '../net/options.js';
import { Recorder } from '../observe/evidence/recorder.js';
import { Observer } from '../observe/observer.js';
import { DEFAULT_PROTOCOLS, PROTOCOLS, protocolsNamed } from '../protocols/index.js';
import { type Located, locateAndRead } from '../protocols/kit/read.js';
import type { Reader, TargetReading } from '../protocols/kit/reader.js';
import { contextOf, controlsFor } from './context.js';
import { type AuditOptions, planRun } from './options.js';
import { suiteFor } from './suite.js';

/** The network's options say whether this is staging, where a staging badge counts. */
export type ReadOptions = Pick<AuditOptions, 'profile' | 'auditor' | 'at' | 'trustAnchor'> &
  Omit<NetworkOptions, 'credentials'>;

/** A bug of ours spoils one profile of one target, and no more. */
function spoiledBy(error: unknown, place: string): Located {
  const message = `a bug in this tool: ${messageOf(error)}`;
  return { status: 'unknown', place, problem: { outcome: 'inconclusive', reason: 'internal-error', message } };
}

/** Reads as an audit does, and stops there. `otherwise` says which profiles, when `profile` names none. */
export async function readerFor(options: ReadOptions, otherwise = PROTOCOLS): Promise<Reader> {
  const suite = await suiteFor();
  const plan = await planRun(suite, { ...options, endpoints: false, queries: false, everyAddress: false });
  const among = protocolsNamed(options.profile, otherwise);
  const profiles = among.map(({ id }) => id);
  const observe = (transport: Transport): Observer =>
    new Observer(new Recorder(transport), plan.trustAnchors, controlsFor(profiles));
  return {
    suite,
    protocols: among,
    observe,
    async read(target, transport) {
      const observer = observe(transport);
      const run = { ...plan, profiles, observedAt: formatTime(observer.io.observedAt) };
      const context = { ...contextOf(target, observer, run), isClient: true };
      const found = among.map(async (protocol) => ({
        protocol,
        ...(await locateAndRead(protocol, among, context).catch((error) => spoiledBy(error, target.name))),
      }));
      return { context, found: await Promise.all(found) };
    },
  };
}

/** One reading of the default profiles, over a network of its own. */
export async function readOnce(target: Target, options: ReadOptions): Promise<TargetReading & { suite: Suite }> {
  const { read, suite } = await readerFor(options, DEFAULT_PROTOCOLS);
  const network = new Network(options);
  const transport = network.open(target.host);
  try {
    return { ...(await read(target, transport)), suite };
  } finally {
    await transport.close();
    network.close();
  }
}
