import { grouped, plural, remember } from '../../base/values.js';
import type { Finding } from '../../model/check.js';
import type { HttpExchange } from '../../model/evidence.js';
import type { Report } from '../../model/report.js';
import { bodyOf, type Exchange, excerptOf, transcriptOf } from '../exchanges.js';
import { cut } from '../shown.js';
import { type Fragment, type Html, html } from './markup.js';
import { andMore, heading } from './parts.js';

const MOST = { perFinding: 4, linesAtFinding: 10, linesInLog: 60, logged: 100, characters: 1_000_000 };

/** Shows one report's exchanges, within one budget for the page. */
export class EvidenceView {
  private readonly byId: Map<string, Exchange>;
  private readonly bodies = new Map<string, ReturnType<typeof bodyOf>>();
  private readonly withhold: boolean;
  private room = MOST.characters;

  constructor(private readonly report: Report) {
    const { dns, http, canary = [] } = report.evidence;
    this.byId = new Map([...dns, ...http, ...canary].map((exchange) => [exchange.id, exchange]));
    this.withhold = report.containsSecrets === true;
  }

  /** What a finding rests on, with the line at fault marked. */
  behind(finding: Finding): Fragment {
    const exchanges = (finding.evidence ?? []).flatMap((id) => this.byId.get(id) ?? []).slice(-MOST.perFinding);
    if (exchanges.length === 0) return undefined;
    const source = exchanges.findLast((one) => 'request' in one && finding.subject.startsWith(one.request.url));
    const marked = source ?? exchanges.findLast((one) => 'request' in one);
    const views = exchanges.map((one) => this.view(one, MOST.linesAtFinding, one === marked ? finding : undefined));
    return html`<details class="fold screen-only"><summary>Evidence</summary>${views}</details>`;
  }

  /** Every exchange, up to a limit. */
  log(id: string): Fragment {
    const { dns, http, canary = [] } = this.report.evidence;
    if (dns.length + http.length === 0) return undefined;
    return html`<section class="screen-only">${heading(id, 'Evidence')}
      <p class="intro">What was asked and what came back. The JSON report holds all of it, byte for byte.</p>
      ${this.listing(dns, 'DNS question')}${this.listing(http, 'HTTPS request')}${this.listing(canary, 'canary probe')}</section>`;
  }

  private listing(exchanges: Exchange[], noun: string): Fragment {
    const { kept, more } = cut(exchanges, MOST.logged);
    const rows = kept.map((exchange) => {
      const { asked, answer } = transcriptOf(exchange, this.withhold);
      return html`<details><summary><code>${asked}</code> <span class="soft">${answer}</span></summary>
        ${this.view(exchange, MOST.linesInLog)}</details>`;
    });
    if (rows.length === 0) return undefined;
    return html`<details class="card listing"><summary><strong>${plural(exchanges.length, noun)}</strong></summary>
      <div class="rows">${rows}${andMore(more)}</div></details>`;
  }

  private view(exchange: Exchange, lines: number, at?: Finding): Html {
    if (this.room <= 0) return html`<p class="aside">See <code>${exchange.id}</code> in the JSON report.</p>`;
    const text = transcriptOf(exchange, this.withhold).lines.join('\n');
    const body = 'request' in exchange && this.body(exchange, lines, at);
    const view = html`<div class="exchange"><pre>${text}</pre>${body}</div>`;
    this.room -= view.toString().length;
    return view;
  }

  private body(exchange: HttpExchange, most: number, at?: Finding): Fragment {
    const body = remember(this.bodies, exchange.id, () => bodyOf(exchange, this.withhold));
    if (!Array.isArray(body)) return body && html`<p class="soft">${body}</p>`;
    const { lines, total } = excerptOf(body, most, at);
    const rows = lines.map(({ number, text, isMarked }) =>
      isMarked ? html`<mark data-line="${number}">${text}</mark>` : html`<span data-line="${number}">${text}</span>`,
    );
    const notes = [
      exchange.response?.summaryOf && `Our summary of a body whose SHA-256 is ${exchange.response.summaryOf}.`,
      lines.length < total && `Lines ${lines[0]?.number} to ${lines.at(-1)?.number} of ${grouped(total)}.`,
    ].filter(Boolean);
    return html`<pre class="source">${rows}</pre>${notes.length > 0 && html`<p class="soft">${notes.join(' ')}</p>`}`;
  }
}
