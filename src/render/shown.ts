import { plainText } from '../base/plain-text.js';
import { maskSecrets } from '../base/secrets.js';

/** XML forbids these two, and no font has them. */
const NONCHARACTERS = /[\ufffe\uffff]/g;

/** GitHub Actions and Azure Pipelines take these for commands, anywhere in a line of a log. */
const LOG_COMMAND = /(?<=#)#(?=(?:vso)?\[)/g;

function inert(line: string): string {
  return plainText(line).toWellFormed().replace(NONCHARACTERS, '\ufffd').replace(LOG_COMMAND, '\\u0023');
}

/** Others' text as every format but JSON holds it: on one line, masked, and with invisible characters spelt out. */
export function shown(text: string): string {
  return inert(maskSecrets(text));
}

/** The same for text that keeps its lines and tabs. It is masked whole, as a private key spans lines. */
export function shownLines(text: string): string {
  return maskSecrets(text)
    .replaceAll('\r\n', '\n')
    .replace(/[^\n\t]+/g, inert);
}

/** A publisher's text in a place of limited size. Masking comes first, since a clipped secret would no longer match. */
export function clipped(text: string, most: number): string {
  const whole = shown(text);
  return whole.length > most ? `${whole.slice(0, most - 1).toWellFormed()}…` : whole;
}

/** The first `most` items, and how many are left out. One more is shown rather than counted. */
export function cut<T>(items: readonly T[], most: number): { kept: T[]; more: number } {
  const kept = items.slice(0, items.length === most + 1 ? undefined : most);
  return { kept, more: items.length - kept.length };
}
