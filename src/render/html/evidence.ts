import { grouped, plural, remember } from '../../base/values.js';
import type { Finding } from '../../model/check.js';
import type { HttpExchange } from '../../model/evidence.js';
import type { Report } from '../../model/report.js';
import { bodyOf, excerptOf } from '../excerpts.js';
import { type Exchange, transcriptOf } from '../exchanges.js';
import { cut } from '../shown.js';
import { type Fragment, type Html, html } from './markup.js';
import { andMore, heading } from './parts.js';

const MOST = {
  perFinding: 8,
  openAtFinding: 2,
  linesAtFinding: 10,
  linesInLog: 60,
  logged: 100,
  characters: 1_000_000,
};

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

  /** What a finding rests on: first the reply that it lies in, if the report names one, with its value marked. */
  behind(finding: Finding): Fragment {
    const exchanges = (finding.evidence ?? []).flatMap((id) => this.byId.get(id) ?? []);
    if (exchanges.length === 0) return undefined;
    const holder = exchanges.find(({ id }) => id === finding.exchange);
    // A probe's last requests are those that it was judged by.
    const { kept, more } = cut(exchanges.filter((one) => one !== holder).reverse(), MOST.perFinding);
    const others = kept.reverse();
    const rest =
      holder || others.length > MOST.openAtFinding
        ? others.length > 0 &&
          html`<div class="rows asked">${andMore(more)}${others.map((one) => this.row(one, MOST.linesAtFinding))}</div>`
        : others.map((one) => this.view(one, MOST.linesAtFinding));
    return html`<details class="fold screen-only"><summary>Evidence</summary>
      ${holder && this.view(holder, MOST.linesAtFinding, finding)}${rest}</details>`;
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
    const rows = kept.map((exchange) => this.row(exchange, MOST.linesInLog));
    if (rows.length === 0) return undefined;
    return html`<details class="card listing"><summary><strong>${plural(exchanges.length, noun)}</strong></summary>
      <div class="rows">${rows}${andMore(more)}</div></details>`;
  }

  private row(exchange: Exchange, lines: number): Html {
    const { asked, answer } = transcriptOf(exchange, this.withhold);
    return html`<details><summary><code>${asked}</code> <span class="soft">${answer}</span></summary>
      ${this.view(exchange, lines)}</details>`;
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
    if (typeof body !== 'object') return body && html`<p class="soft">${body}</p>`;
    const { lines, total } = excerptOf(body, most, at);
    const rows = lines.map(({ number, parts: [before, value, after] }) =>
      value === undefined
        ? html`<span data-line="${number}">${before}</span>`
        : html`<span class="at-fault" data-line="${number}">${before}<mark>${value}</mark>${after}</span>`,
    );
    const notes = [
      exchange.response?.summaryOf && `Our summary of a body whose SHA-256 is ${exchange.response.summaryOf}.`,
      lines.length < total && `Lines ${lines[0]?.number} to ${lines.at(-1)?.number} of ${grouped(total)}.`,
    ].filter(Boolean);
    return html`<pre class="source">${rows}</pre>${notes.length > 0 && html`<p class="soft">${notes.join(' ')}</p>`}`;
  }
}
