// Runs on worker threads: each of these takes time in proportion to what a stranger published.
import { gunzipSync } from 'node:zlib';
import type { Report } from '../model/report.js';
import { trusted } from '../render/html/markup.js';
import { reportArticle } from '../render/html/page.js';
import type { Settings } from './options.js';

export type JobSettings = Pick<Settings, 'outbound' | 'peers'>;

export interface Article {
  target: string;
  verdict: Report['verdict'];
  markup: string;
}

export function article({ gzip, extra }: { gzip: Uint8Array; extra: string }): Article {
  const report: Report = JSON.parse(gunzipSync(gzip).toString());
  const markup = reportArticle(report, { withholdEvidence: report.containsSecrets, extra: trusted(extra) }).toString();
  return { target: report.target, verdict: report.verdict, markup };
}
