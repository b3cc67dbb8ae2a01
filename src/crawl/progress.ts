import { plainText } from '../base/plain-text.js';
import { grouped, plural } from '../base/values.js';
import { CRAWL_VERDICTS, type CrawlSummary } from '../store/model.js';
import type { CrawlProgress } from './options.js';

const TERMINAL_INTERVAL = 250;
const LOG_INTERVAL = 10_000;

/** The rate is that of this last stretch, so that it follows a change from absent domains to publishers. */
const RATE_WINDOW = 60_000;

const count = (value: number): string => grouped(Math.round(value));

function duration(seconds: number): string {
  if (seconds < 120) return `${Math.ceil(seconds)} s`;
  if (seconds < 7200) return `${Math.round(seconds / 60)} min`;
  return seconds < 172_800 ? `${(seconds / 3600).toFixed(1)} h` : `${(seconds / 86_400).toFixed(1)} days`;
}

function progressLine({ targets, done, found, dnsSlowedTo }: CrawlProgress, perSecond: number): string {
  const rate = perSecond < 10 ? perSecond.toFixed(1) : count(perSecond);
  const left = perSecond > 0 || done === targets ? duration((targets - done) / (perSecond || 1)) : 'unknown time';
  const slowed = dnsSlowedTo ? `; DNS slowed to ${count(dnsSlowedTo)}/s` : '';
  return `${count(done)} of ${count(targets)} done, ${count(found)} found, ${rate}/s, ${left} left${slowed}`;
}

export function summaryLine({ id, targets, verdicts }: CrawlSummary): string {
  const counts = CRAWL_VERDICTS.map((verdict) => `${count(verdicts[verdict])} ${verdict}`);
  return `Crawl ${id} is complete. ${plural(targets, 'target')}: ${counts.join(', ')}.`;
}

/** One line that is redrawn on a terminal, and a plain line now and then elsewhere. */
export class ProgressDisplay {
  private readonly samples: { at: number; done: number }[] = [];
  private readonly timer: NodeJS.Timeout;
  private latest?: CrawlProgress;

  constructor(private readonly output: Pick<NodeJS.WriteStream, 'isTTY' | 'columns' | 'write'>) {
    this.timer = setInterval(() => this.show(), output.isTTY ? TERMINAL_INTERVAL : LOG_INTERVAL).unref();
  }

  update(progress: CrawlProgress): void {
    this.latest = progress;
    const at = Date.now();
    this.samples.push({ at, done: progress.done });
    while ((this.samples[1]?.at ?? at) < at - RATE_WINDOW) this.samples.shift();
  }

  notice(message: string): void {
    this.output.write(`${this.output.isTTY ? '\r\x1b[K' : ''}assay: ${plainText(message)}\n`);
  }

  private show(): void {
    const [first] = this.samples;
    if (!this.latest || !first) return;
    const perSecond = ((this.latest.done - first.done) * 1000) / Math.max(1, Date.now() - first.at);
    const line = progressLine(this.latest, perSecond);
    // A line that wraps cannot be redrawn.
    this.output.write(this.output.isTTY ? `\r\x1b[K${line.slice(0, (this.output.columns || 80) - 1)}` : `${line}\n`);
  }

  end(): void {
    clearInterval(this.timer);
    this.show();
    if (this.latest && this.output.isTTY) this.output.write('\n');
  }
}
