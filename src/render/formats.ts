import type { Gated } from './gate/gate.js';
import type { Terminal } from './terminal.js';

export type Renderer = (runs: Gated[], terminal: Terminal) => string;

/** Each is loaded only when it is asked for, to start quickly. */
export const FORMATS = {
  text: { extensions: ['.txt'], load: async () => (await import('./text.js')).renderText },
  json: { extensions: ['.json'], load: async () => (await import('./json.js')).renderJson },
  html: { extensions: ['.html', '.htm'], load: async () => (await import('./html/page.js')).renderHtmlRuns },
  markdown: { extensions: ['.md'], load: async () => (await import('./markdown.js')).renderMarkdown },
  junit: { extensions: ['.xml'], load: async () => (await import('./junit.js')).renderJunit },
  sarif: { extensions: ['.sarif', '.sarif.json'], load: async () => (await import('./sarif.js')).renderSarif },
} satisfies Record<string, { extensions: string[]; load(): Promise<Renderer> }>;

export type Format = keyof typeof FORMATS;
