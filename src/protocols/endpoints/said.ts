import { quote } from '../../base/secrets.js';
import { textAt } from '../../base/values.js';
import { looksLikeHtml, parseJson } from '../../model/document.js';
import type { Fetched } from '../../observe/fetch.js';

const READ_BYTES = 4096;

/** Where web frameworks put the words of an error. */
const MESSAGE_PATHS = [['error', 'message'], ['message'], ['error_description'], ['detail'], ['error']];

/** The start of a reply's body, as text. */
export function textIn({ response }: Fetched): string {
  return response?.body.toString('utf8', 0, READ_BYTES) ?? '';
}

/** The words of an error reply: the message in its JSON, the title of its page, or else its text. */
export function wordsIn(fetched: Fetched): string {
  const text = textIn(fetched);
  const json = parseJson(Buffer.from(text)).document?.value;
  const words = looksLikeHtml(text)
    ? (/<pre>([^<]+)/i.exec(text) ?? /<(?:title|h1|h2)>([^<]+)/i.exec(text))?.[1]
    : (MESSAGE_PATHS.map((path) => textAt(json, ...path)).find(Boolean) ?? text);
  // Binary data tells a reader nothing.
  return !words || words.includes('\0') ? '' : words.replace(/\s+/g, ' ').trim();
}

/** Those words, to end a finding with. Empty when there are none. */
export function saying(fetched: Fetched): string {
  const words = wordsIn(fetched);
  return words && `, saying ${quote(words)}`;
}

/** A status, with who gave it if that was not who was asked, and in what words. */
export function describeReply(fetched: Fetched): string {
  const from = fetched.redirects.length > 0 ? ` from ${fetched.finalUrl}` : '';
  return `status ${fetched.response?.status}${from}${saying(fetched)}`;
}

export function isSuccess({ response }: Fetched): boolean {
  return response !== undefined && response.status >= 200 && response.status < 300;
}

/** In hex. A byte order mark would be there. */
export function firstBytesOf({ response }: Fetched): string | undefined {
  return response?.body.toString('hex', 0, 3);
}
