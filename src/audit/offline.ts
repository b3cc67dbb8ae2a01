import type { Io } from '../model/evidence.js';
import type { DnsQuestion, Failure } from '../model/exchange.js';
import type { Addresses, Lookup } from '../net/lookup.js';
import { Observer } from '../observe/observer.js';

const OFFLINE: Failure = { code: 'offline', message: 'this needs the network; `assay check` tests it' };

/** The `Io` of `lint`. It has no way to reach the network. */
export function offlineIo(observedAt: number): Io {
  return {
    observedAt,
    nonce: () => '',
    dns: async () => ({ failure: OFFLINE }),
    http: async () => ({ id: '', failure: OFFLINE }),
  };
}

/** With no `--domain`, the names that collectors build cannot exist, and would read as DNS saying "none". */
export class OfflineObserver extends Observer {
  override async lookUp(name: string, type: DnsQuestion['type']): Promise<Lookup> {
    return { question: { name, type }, records: [], steps: [], failure: OFFLINE };
  }

  override async addresses(): Promise<Addresses> {
    return { addresses: [], lookups: [], failure: OFFLINE };
  }
}
