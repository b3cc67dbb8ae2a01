import { parseTime } from '../../base/time.js';
import { grouped } from '../../base/values.js';
import type { Outcome } from '../../model/check.js';
import { TIERS, type Tier } from '../../model/tiers.js';
import type { Verdict } from '../../model/verdict.js';
import type { IssueKind } from '../outline.js';
import { type Fragment, type Html, html } from './markup.js';

export type Tone = 'good' | 'bad' | 'warn' | 'unsure' | 'quiet';

export function toneOf(kind: IssueKind | Outcome): Tone {
  const tones: Record<string, Tone> = { failure: 'bad', undecided: 'unsure', warning: 'warn', pass: 'good' };
  return tones[kind] ?? 'quiet';
}

const ICONS = {
  good: 'M5 12.5l4.5 4.5L19 7.5',
  bad: 'M6.5 6.5l11 11M17.5 6.5l-11 11',
  warn: 'M12 5v9M12 19v.01',
  unsure: 'M8 8.5a4 4 0 1 1 6 3.5c-1.3.8-2 1.4-2 3M12 19.5v.01',
  quiet: 'M7 12h10',
  DNS: 'M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M3 12h18M12 3c-5 5-5 13 0 18M12 3c5 5 5 13 0 18',
  Document: 'M6 3h8l5 5v13H6zM14 3v5h5M9.5 13h6M9.5 17h6',
  Key: 'M8 11.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9M11.3 12.7L20 4M17 7l3 3M14.5 9.5l2 2',
  Badge: 'M12 3a6 6 0 1 0 0 12 6 6 0 0 0 0-12M8.5 14L7.5 21l4.5-2.5 4.5 2.5-1-7',
};

export function icon(name: keyof typeof ICONS): Html {
  return html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d="${ICONS[name]}"/></svg>`;
}

/** Each tone has a shape of its own, so that colour is never the only sign. */
export function disc(tone: Tone): Html {
  return html`<span class="disc">${icon(tone)}</span>`;
}

export function pill(tone: Tone, label: string): Html {
  return html`<span class="pill tone-${tone}">${icon(tone)}${label}</span>`;
}

export const VERDICT_LOOKS: Record<Verdict, [Tone, string]> = {
  pass: ['good', 'Pass'],
  fail: ['bad', 'Fail'],
  inconclusive: ['unsure', 'Inconclusive'],
  absent: ['quiet', 'Not published'],
};

export function verdictPill(verdict: Verdict): Html {
  return pill(...VERDICT_LOOKS[verdict]);
}

/** A tier's name after three rising bars. */
export function tierMeter(tier: Tier, tone: Tone = 'quiet'): Html {
  const bars = TIERS.map(
    (_, rank) =>
      html`<rect class="${rank <= TIERS.indexOf(tier) && 'on'}" x="${rank * 5}" y="${8 - rank * 4}" width="4" height="${4 + rank * 4}" rx="1"/>`,
  );
  return html`<span class="tier tone-${tone}"><svg viewBox="0 0 14 12" aria-hidden="true">${bars}</svg>${tier}</span>`;
}

/** In UTC, as the page does not know where its reader is. */
export function timeOf(text: string): Html {
  const time = parseTime(text);
  if (time === undefined) return html`${text}`;
  const iso = new Date(time).toISOString();
  return html`<time datetime="${iso}">${iso.slice(0, 10)} ${iso.slice(11, 16)} UTC</time>`;
}

/** "ends" or "ended", with the day. */
export function endOf(at: string, now: number): Html {
  const day = html`<time datetime="${at}">${at.slice(0, 10)}</time>`;
  return Date.parse(at) <= now ? html`<b class="past">ended ${day}</b>` : html`ends ${day}`;
}

/** Our own advice, with its flags, and what it has in backticks, set as code. A publisher's text keeps its backticks. */
export function withCode(text: string | undefined): Fragment {
  return text
    ?.split(/(`[^`]+`|(?<= )--[a-z][a-z-]+)/)
    .map((part, index) => (index % 2 === 1 ? html`<code>${part.replaceAll('`', '')}</code>` : part));
}

/** Only a plain word gets a capital: a host or a URL stays as it is. */
export function capitalised(text: string): string {
  return text.replace(/^[a-z](?=[a-z]*[ ,])/, (letter) => letter.toUpperCase());
}

/** Labelled values. One that is empty is left out. */
export function fields(values: Record<string, Fragment>, className = ''): Html {
  const rows = Object.entries(values).map(([label, value]) => !!value && html`<dt>${label}</dt><dd>${value}</dd>`);
  return html`<dl class="fields ${className}">${rows}</dl>`;
}

export function codeList(items: string[]): Fragment {
  return items.length > 0 && html`<code>${items.join(', ')}</code>`;
}

export function titleList(items: { title: string }[]): Html {
  return html`<ul>${items.map(({ title }) => html`<li>${title}</li>`)}</ul>`;
}

export function heading(id: string, title: string, total?: number): Html {
  return html`<h2 id="${id}">${title}${total !== undefined && html` <small>${grouped(total)}</small>`}</h2>`;
}

export function andMore(more: number): Fragment {
  return more > 0 && html`<span class="aside">and ${grouped(more)} more, in the JSON report</span>`;
}
