import type { Target } from '../../base/target.js';
import type { Suite } from '../../model/check.js';
import type { Transport } from '../../model/exchange.js';
import type { Observer } from '../../observe/observer.js';
import type { Collecting, Protocol } from './protocol.js';
import type { Located } from './read.js';

export interface TargetReading {
  context: Collecting;
  found: ({ protocol: Protocol } & Located)[];
}

/** What a client needs of an audit: its locating and reading, by DNS and GET alone. */
export interface Reader {
  suite: Suite;
  protocols: Protocol[];
  observe(transport: Transport): Observer;
  /** What a target publishes. Tiers are proven; nothing is probed or judged. */
  read(target: Target, transport: Transport): Promise<TargetReading>;
}
