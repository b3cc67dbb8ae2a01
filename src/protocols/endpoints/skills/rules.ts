import { LIMITS } from '../../../base/limits.js';
import { isObject } from '../../../base/values.js';
import type { Ruling } from '../../../engine/facts.js';
import { looksLikeHtml, nestsDeeperThan } from '../../../model/document.js';
import { fault, type Position, type Problem, pastLimit } from '../../../model/problems.js';
import type { Fetched } from '../../../observe/fetch.js';
import type { Linked } from '../../kit/address.js';
import { documentProblem } from '../refusals.js';
import { FENCE, type SkillMd } from './skill-md.js';

export interface DownloadFact extends Linked {
  kind?: 'index' | 'skill-md' | 'other';
  firstBytes?: string;
  skill?: SkillMd;
}

const START = { position: { line: 1, column: 1 } };

/** The front matter starts on the file's second line. */
export const inFile = ({ line, column }: Position): Position => ({ line: line + 1, column });

function webPageIn({ finalUrl, response }: Fetched): Problem | undefined {
  // Markdown may open with a comment or a tag, so the label has to agree, unless the text is a whole page.
  const start = response?.body.toString('utf8', 0, 500) ?? '';
  const isPage =
    /^\s*<(?:!doctype\s+html|html)/i.test(start) ||
    (looksLikeHtml(start) && /html/.test(response?.headers['content-type'] ?? ''));
  if (!isPage) return undefined;
  const cause = /\/blob\//.test(finalUrl)
    ? "a code host's view of the file; link to the raw file"
    : 'probably a catch-all route';
  return fault('html-page', `this is an HTML page, ${cause}`);
}

export function servesFile({ url, kind, fetched }: Omit<DownloadFact, 'auditedHost'>): Ruling {
  if (!fetched) return undefined;
  const skipsPageTest = kind === 'index' || (kind === 'other' && /\.html?$/i.test(url));
  return documentProblem(fetched, 'HTTP') ?? (skipsPageTest ? undefined : webPageIn(fetched)) ?? null;
}

function whyNoFrontMatter(opening: string): Problem {
  if (FENCE.test(opening)) return fault('no-front-matter', 'the front matter has no closing ---', START);
  if (opening === '') return fault('empty-body', 'the file is empty');
  const cause = FENCE.test(opening.trim()) ? 'white space comes before the opening ---' : 'its first line is not ---';
  return fault('no-front-matter', `the file does not open with YAML front matter: ${cause}`, START);
}

function frontMatterProblem(skill: DownloadFact['skill']): Problem | null | undefined {
  if (!skill) return undefined;
  if (!skill.isUtf8) return fault('not-utf8', 'the file is not UTF-8 text');
  if (skill.fenced === undefined) return whyNoFrontMatter(skill.opening);
  if (!skill.yaml) return pastLimit('frontMatterBytes', 'the file');
  const { value, error } = skill.yaml;
  if (error) {
    const hint = /compact mappings/.test(error.message) ? '; put quotes round a value that holds ": "' : '';
    const position = inFile(error.position);
    return fault('invalid-yaml', `the front matter is not YAML: ${error.message}${hint}`, { position });
  }
  if (isObject(value) && !nestsDeeperThan(JSON.stringify(value), LIMITS.jsonDepth)) return null;
  return fault('not-a-mapping', 'the front matter is not a plain mapping of fields to values', START);
}

export function hasFrontMatter({
  skill,
  fetched,
}: Pick<DownloadFact, 'skill' | 'fetched'>): Problem | null | undefined {
  const problem = frontMatterProblem(skill);
  return problem?.position
    ? { ...problem, position: { ...problem.position, exchange: fetched?.evidence.at(-1) } }
    : problem;
}
