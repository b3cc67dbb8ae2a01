import type { Tier } from '../../model/tiers.js';
import { TIERS } from '../../model/tiers.js';
import { type Fragment, type Html, html } from '../../render/html/markup.js';
import { tierMeter } from '../../render/html/parts.js';
import type { IndexLayout } from '../search/terms.js';

export function provenMeter(tier: Tier): Html {
  return tierMeter(tier, tier === 'self-declared' ? 'quiet' : 'good');
}

export function options(pairs: string[][]): Html[] {
  return pairs.map(([value, text = value]) => html`<option value="${value}">${text}</option>`);
}

export function choice(name: string, label: string, choices: Fragment): Html {
  return html`<label>${label}<select name="${name}"><option value="">Any</option>${choices}</select></label>`;
}

export function optionGroup(label: string, pairs: string[][]): Fragment {
  return pairs.length > 0 && html`<optgroup label="${label}">${options(pairs)}</optgroup>`;
}

export const TIER_CHOICE = choice('tier', 'Proves at least', options(TIERS.slice(1).map((tier) => [tier])));

export function searchBox(label: string, placeholder: string): Html {
  return html`<label class="words">${label}<input type="search" name="q" placeholder="${placeholder}" maxlength="1000"
    autocomplete="off" autocapitalize="none" spellcheck="false"></label>`;
}

/** Where the script puts the text that a note is about. */
export const SLOT = html`<bdi class="slot"></bdi>`;

interface FinderParts {
  noun: 'agent' | 'publisher';
  index: IndexLayout;
  fields: Fragment;
  /** Hidden until a search names them. */
  notes: Record<string, Html>;
  /** It has the class `listing`, and holds the rows in an element of the class `found`. */
  listing: Html;
  /** Shown under the page's own rows. */
  footer?: Fragment;
  withoutScripts: Fragment;
}

/** A list with its form, which `browser/finder.ts` runs. */
export function finder({ noun, index, fields, notes, listing, footer, withoutScripts }: FinderParts): Html {
  return html`<div id="finder" class="card" data-noun="${noun}" data-index="${JSON.stringify(index)}">
    <form role="search" class="controls screen-only" hidden>${fields}</form>
    <noscript><p class="soft padded screen-only">Search needs scripts. ${withoutScripts}</p></noscript>
    <div role="status"><p class="count"></p>
      ${Object.entries(notes).map(([name, text]) => html`<p data-note="${name}" hidden>${text}</p>`)}</div>
    ${listing}<div class="browse">${footer}</div>
    <p class="rest further controls screen-only" hidden><button type="button">Show more</button></p></div>`;
}
