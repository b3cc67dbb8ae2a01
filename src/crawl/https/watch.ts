import { X509Certificate } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { unlessThrown } from '../../base/errors.js';
import { MINUTE } from '../../base/time.js';
import { plural } from '../../base/values.js';
import type { HttpOutcome } from '../../model/exchange.js';
import type { Job, Visited, VisitOutcome } from '../../store/model.js';
import type { VisitOptions } from '../options.js';
import type { Pauses } from '../pauses.js';
import type { Send } from '../politeness/politeness.js';
import { clockDoubt, votesOf } from './clock.js';
import { FileBudget } from './files.js';
import { isSilence, type Servers } from './servers.js';

/** Hosts that, silent in a row, make an outage: of those that have answered before, or of any. */
const OUTAGE = { known: 3, any: 10 };

/** Another visit usually shows within this time that the network works, and no control is needed. */
const WITNESS_WAIT = 1000;
const POLL_INTERVAL = 25;

const OVERRULE = 'if the fault is theirs, give --patience 0';

/** What one visit met that may be our own doing. */
interface Signs {
  silence?: { origin: string; at: number };
  /** An origin whose certificate is out of date by our clock. */
  undated?: string;
  /** How many visits were under way when it found no file descriptor. */
  crowd?: number;
}

function isOutOfDate({ failure, certificates = [] }: HttpOutcome): boolean {
  const isEarly = (der: Buffer) => unlessThrown(() => Date.parse(new X509Certificate(der).validFrom) > Date.now());
  return (
    failure?.code === 'certificate-expired' || (failure?.code === 'certificate-untrusted' && certificates.some(isEarly))
  );
}

/** Holds each result back until it is clear that this machine's files, network and clock had no part in it. */
export class HttpsWatch {
  private readonly files: FileBudget;
  private underWay = 0;

  constructor(
    private readonly servers: Servers,
    private readonly pauses: Pauses,
    private readonly options: Pick<VisitOptions, 'timeout' | 'patience'>,
  ) {
    this.files = new FileBudget(pauses);
  }

  /** `visit` sends all its requests through `watched`. Undefined when a pause fell into it, and it must be made again. */
  oversee(
    job: Job,
    visit: (watched: (send: Send) => Send) => Promise<VisitOutcome>,
  ): Promise<VisitOutcome | undefined> {
    const { pauses } = this;
    return this.files.inTurn(async () => {
      await pauses.over();
      const { count } = pauses;
      const isDisturbed = (): boolean => pauses.count !== count;
      const signs: Signs = {};
      this.underWay++;
      let outcome = await visit(this.watcher(signs)).finally(() => this.underWay--);
      if ('verdict' in outcome && outcome.reason === 'out-of-files') signs.crowd ??= this.underWay + 1;
      if (signs.crowd && !isDisturbed()) await this.files.waitOut(signs.crowd);
      if ('verdict' in outcome) {
        if (signs.silence) await this.ruleOutOutage(signs.silence, job, isDisturbed);
        outcome = await this.ruleOutClock(outcome, signs, isDisturbed);
      }
      return isDisturbed() ? undefined : outcome;
    });
  }

  private watcher(signs: Signs): (send: Send) => Send {
    let isFirst = true;
    return (send) => async (request) => {
      const began = performance.now();
      const outcome = await send(request);
      if (isFirst) this.servers.note(new URL(request.url).origin, outcome, began);
      isFirst = false;
      if (!outcome.failure) return outcome;
      const { origin } = new URL(request.url);
      if (outcome.failure.code === 'out-of-files') signs.crowd ??= this.underWay;
      else if (isSilence(outcome)) signs.silence = { origin, at: performance.now() };
      else if (isOutOfDate(outcome)) signs.undated = origin;
      return outcome;
    };
  }

  /** Gives the visits that are under way some time to settle a matter. */
  private async waitForOthers(isSettled: () => boolean, most = this.options.timeout * 1000): Promise<void> {
    const deadline = performance.now() + most;
    while (!isSettled() && this.underWay > 0 && performance.now() < deadline) await sleep(POLL_INTERVAL);
  }

  /** A silence is the server's own once a connection that was begun after it has got through. */
  private async ruleOutOutage(
    { origin, at }: NonNullable<Signs['silence']>,
    { lane, attempts }: Job,
    isDisturbed: () => boolean,
  ): Promise<void> {
    const { servers } = this;
    const isSettled = (): boolean => servers.answeredAt > at || isDisturbed();
    if (this.options.patience === 0 || isSettled()) return;
    // Retries, and the targets of one lane, are often all silent.
    if (lane === undefined && !attempts) servers.noteSilent(origin);
    await this.waitForOthers(isSettled, WITNESS_WAIT);
    const known = servers.recent.map(({ origin }) => origin);
    if (known.length >= OUTAGE.known || servers.silent.size >= OUTAGE.any) await servers.askSome(at, isSettled);
    const fallen = known.filter((origin) => servers.isSilent(origin));
    if (fallen.length < OUTAGE.known && servers.silent.size < OUTAGE.any) return;
    await this.waitForOthers(isSettled);
    if (isSettled()) return;

    const began = `${plural(servers.silent.size, 'server')} in a row gave no answer over HTTPS`;
    const among = known.length >= OUTAGE.known ? known : [...known, ...servers.silent.values()];
    const isBack = (): boolean => servers.answeredAt > at;
    await this.pauses.waitOut({
      began,
      ended: 'HTTPS works again',
      lasted: `${began} (check this machine's network; ${OVERRULE})`,
      isOver: () => servers.askSome(performance.now(), isBack, among).then(isBack),
    });
  }

  /** Where too few servers can be asked to tell whose clock is wrong, nobody fails, and nobody leaves the index. */
  private async ruleOutClock(visited: Visited, { undated }: Signs, isDisturbed: () => boolean): Promise<Visited> {
    const { servers } = this;
    const doubtNow = () => clockDoubt(servers.recent);
    const isSettled = (): boolean => isDisturbed() || !doubtNow();
    if (undated && !isDisturbed() && (doubtNow() || votesOf(servers.recent).length === 0)) await servers.ask(undated);
    if (isSettled()) return visited;
    await this.waitForOthers(isSettled);
    await servers.askSome(performance.now() - MINUTE, isSettled);
    const doubt = doubtNow();
    if (!doubt || isDisturbed()) return visited;
    if (doubt.isSure && this.options.patience > 0) {
      await this.pauses.waitOut({
        began: doubt.message,
        ended: 'the clock has been set',
        lasted: `${doubt.message} (set it; ${OVERRULE})`,
        isOver: () => !doubtNow(),
      });
    }
    if (visited.verdict !== 'fail' && !undated) return visited;
    return { verdict: 'inconclusive', reason: 'clock-in-doubt', at: visited.at, retryAfter: 0 };
  }
}
