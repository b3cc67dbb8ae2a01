import { setTimeout as sleep } from 'node:timers/promises';
import { hostOf } from '../../base/names.js';
import { siteOf } from '../../base/registrable.js';
import type { HttpOutcome } from '../../model/exchange.js';

/** How many are remembered: in all, and of one address or site, so that no one owner can push out the others. */
const KEPT = { all: 40, ofOneOwner: 10 };

const CONTROLS_IN_A_ROUND = 8;
const ROUND_INTERVAL = 1000;

/** What a dead server and a dead network have in common. */
const SILENCES = new Set(['timeout', 'connection-refused', 'connection-lost', 'proxy-failed', 'network-error']);

export const isSilence = ({ failure, noIpv6Route }: HttpOutcome): boolean =>
  !noIpv6Route && SILENCES.has(failure?.code ?? '');

export interface Server {
  origin: string;
  site: string;
  address?: string;
  /** By how many milliseconds its clock was ahead of ours, and when, by both of our clocks. */
  reading?: { ahead: number; wall: number; monotonic: number };
}

const hostAt = (origin: string): string => hostOf(new URL(origin));

function readingOf({ response }: HttpOutcome): Server['reading'] {
  const wall = Date.now();
  // A cache gives the date on which it stored the reply, and the seconds since then.
  const ahead = Date.parse(response?.headers.date ?? '') + (Number(response?.headers.age) || 0) * 1000 - wall;
  return Number.isNaN(ahead) ? undefined : { ahead, wall, monotonic: performance.now() };
}

/** The servers that answered lately. They are the controls for this machine's network and clock. */
export class Servers {
  /** Oldest first. */
  recent: Server[] = [];
  /** When the latest connection that got through was begun. */
  answeredAt = Number.NEGATIVE_INFINITY;
  /** The hosts that have been silent since then, each with its origin. */
  readonly silent = new Map<string, string>();
  private roundBegan = Number.NEGATIVE_INFINITY;
  private round?: Promise<void>;

  constructor(private readonly sendControl: (origin: string) => Promise<HttpOutcome>) {}

  /** Takes over hosts that answered an earlier run. */
  recall(hosts: string[]): void {
    this.recent.unshift(...hosts.map((host) => ({ origin: `https://${host}`, site: siteOf(host) })));
  }

  /** `outcome` is that of the first request on a connection. */
  note(origin: string, outcome: HttpOutcome, began: number): void {
    const { peer: address, failure } = outcome;
    if (!address && failure?.code !== 'tls-handshake') return;
    if (began > this.answeredAt) this.silent.clear();
    this.answeredAt = Math.max(this.answeredAt, began);
    if (!outcome.response) return;
    const site = siteOf(hostAt(origin));
    const others = this.recent.filter((server) => server.origin !== origin);
    const atAddress = others.filter((server) => server.address === address).at(-KEPT.ofOneOwner);
    const ofSite = others.filter((server) => server.site === site).at(-KEPT.ofOneOwner);
    const kept = others.filter((server) => server !== atAddress && server !== ofSite);
    this.recent = [...kept.slice(1 - KEPT.all), { origin, site, address, reading: readingOf(outcome) }];
  }

  noteSilent(origin: string): void {
    this.silent.set(hostAt(origin), origin);
  }

  isSilent(origin: string): boolean {
    return this.silent.has(hostAt(origin));
  }

  async ask(origin: string): Promise<void> {
    const began = performance.now();
    const outcome = await this.sendControl(origin);
    if (isSilence(outcome) && began > this.answeredAt) this.noteSilent(origin);
    this.note(origin, outcome, began);
  }

  /** Sees to it that some have been asked after `since`: one, and more unless that `settles` the matter. */
  async askSome(since: number, settles: () => boolean, among = this.recent.map(({ origin }) => origin)): Promise<void> {
    while (among.length > 0 && !settles() && (this.round || this.roundBegan < since)) {
      this.round ??= this.runRound(among, settles).finally(() => {
        this.round = undefined;
      });
      await this.round;
      if (this.roundBegan >= since) return;
    }
  }

  private async runRound(origins: string[], settles: () => boolean): Promise<void> {
    await sleep(Math.max(0, this.roundBegan + ROUND_INTERVAL - performance.now()));
    this.roundBegan = performance.now();
    const left = new Map(origins.map((origin) => [origin, siteOf(hostAt(origin))]));
    const asked = new Set<string | undefined>();
    const askOne = async (): Promise<void> => {
      // The hosts of one site tend to fall together.
      const ofOtherSites = [...left.keys()].filter((origin) => !asked.has(left.get(origin)));
      const choice = ofOtherSites.length > 0 ? ofOtherSites : [...left.keys()];
      const origin = choice[Math.floor(Math.random() * choice.length)];
      if (!origin || settles()) return;
      asked.add(left.get(origin));
      left.delete(origin);
      await this.ask(origin);
    };
    await askOne();
    await Promise.all(Array.from({ length: CONTROLS_IN_A_ROUND - 1 }, askOne));
  }
}
