import { parseWebUrl } from '../../base/names.js';
import { shownLines } from '../shown.js';

/** Markup that is safe to put in a page. Only `html` and `trusted` make it. */
export class Html {
  readonly #markup: string;

  constructor(markup: string) {
    this.#markup = markup;
  }

  toString(): string {
    return this.#markup;
  }
}

/** `false`, `null` and `undefined` give nothing, so that `condition && html` works. */
export type Fragment = Html | string | number | false | null | undefined | readonly Fragment[];

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };

function markupOf(value: Fragment): string {
  if (value instanceof Html) return value.toString();
  if (Array.isArray(value)) return value.map(markupOf).join('');
  if (value === false || value === null || value === undefined) return '';
  // A line that began with "::" would be a command to GitHub Actions, were the page printed to its log.
  return shownLines(String(value)).replace(/[&<>"']|(?<=:):/g, (character) => ENTITIES[character] ?? '&#58;');
}

/**
 * A template in which every value is text, masked and escaped, unless it is `Html`. It serves for SVG and XML too.
 * Values go between tags or in quoted attributes; a URL from elsewhere goes through `link`.
 */
export function html(parts: TemplateStringsArray, ...values: Fragment[]): Html {
  return new Html(parts.map((part, index) => part.replace(/\n\s+/g, '\n') + markupOf(values[index])).join(''));
}

/** For markup of our own, or from a library that escapes. */
export function trusted(markup: string): Html {
  return new Html(markup);
}

/** A link when the URL is a web URL, and otherwise the label alone. */
export function link(url: string | undefined, label: Fragment): Html {
  const href = parseWebUrl(url)?.href;
  return href ? html`<a href="${href}" rel="noreferrer">${label}</a>` : html`${label}`;
}
