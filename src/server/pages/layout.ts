import { TOOL } from '../../base/package.js';
import { sha256 } from '../../base/values.js';
import { htmlDocument } from '../../render/html/document.js';
import { type Fragment, type Html, html } from '../../render/html/markup.js';
import { disc, type Tone } from '../../render/html/parts.js';
import { OWN } from '../own.js';
import { REGISTRY_STYLESHEET } from './styles.js';

/** Named for its content, so that a browser may keep it for good. */
export const STYLES_PATH = `/assets/${sha256(REGISTRY_STYLESHEET).slice(0, 12)}.css`;

export interface Page {
  title?: string;
  main: Fragment;
}

export function registryPage({ title, main }: Page): string {
  const body = html`<header class="top screen-only"><nav class="wrap" aria-label="Site">
      <a class="home" href="/">${OWN.title}</a><a href="/search">Search</a><a href="/verify">Verify a badge</a></nav></header>
    <main>${main}</main>
    <footer class="wrap"><p>Made with ${TOOL.name} ${TOOL.version}. Entries are in their publishers' own words.
      A pass shows conformance, not that an agent is safe or does what it describes.</p></footer>`;
  const head = html`<link rel="stylesheet" href="${STYLES_PATH}">`;
  return htmlDocument({ title: title ? `${title} · ${OWN.title}` : OWN.title, head, body });
}

/** The answer that a page leads with, as a report's verdict looks. */
export function answerCard(tone: Tone, word: string, meaning: Fragment, rest?: Fragment): Html {
  return html`<div class="card verdict">
    <p class="verdict-head tone-${tone}">${disc(tone)}<span><strong>${word}</strong> ${meaning}</span></p>${rest}</div>`;
}

export function textField(label: string, name: string, value = '', more: Fragment = ''): Html {
  return html`<label>${label}<input name="${name}" value="${value}" autocapitalize="none" spellcheck="false" ${more}></label>`;
}

export function checkForm(domain?: string): Html {
  return html`<form class="ask" method="post" action="/check">
    ${textField('Domain', 'domain', domain, html`required inputmode="url" placeholder="example.com"`)}
    <button>Test</button></form>`;
}
