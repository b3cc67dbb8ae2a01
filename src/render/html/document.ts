import { createHash } from 'node:crypto';
import { type Fragment, html, trusted } from './markup.js';
import { REPORT_STYLES } from './report-styles.js';
import { BASE_STYLES } from './styles.js';

export const STYLESHEET = BASE_STYLES + REPORT_STYLES;

interface HtmlPage {
  title: string;
  /** All that is in `body`, with its one `main`. */
  body: Fragment;
  /** In place of the inline stylesheet and of the content security policy that allows nothing else. */
  head?: Fragment;
}

function selfContained(): Fragment {
  const digest = createHash('sha256').update(STYLESHEET).digest('base64');
  const policy = `default-src 'none'; style-src 'sha256-${digest}'; img-src data:; base-uri 'none'; form-action 'none'`;
  return html`<meta http-equiv="Content-Security-Policy" content="${policy}">
    <style>${trusted(STYLESHEET)}</style>`;
}

export function htmlDocument({ title, body, head = selfContained() }: HtmlPage): string {
  return html`<!doctype html>
    <html lang="en">
    <head>
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <meta name="color-scheme" content="light dark">
    <title>${title}</title>
    <link rel="icon" href="data:,">
    ${head}
    </head>
    <body>
    ${body}
    </body>
    </html>
  `.toString();
}
