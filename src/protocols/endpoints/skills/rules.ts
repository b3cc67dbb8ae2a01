import { isUtf8 } from 'node:buffer';
import { LIMITS } from '../../../base/limits.js';
import { isObject, stepsOf } from '../../../base/values.js';
import { type Document, nestsDeeperThan } from '../../../model/document.js';
import { fault, type Position, type Problem, pastLimit } from '../../../model/problems.js';

export interface SkillMd {
  hasBom: boolean;
  lines: number;
  frontMatter?: Pick<Document, 'value' | 'locate'>;
  problem?: Problem;
}

const FENCE = /^---[ \t]*$/;
const START = { position: { line: 1, column: 1 } };

/** The front matter starts on the file's second line. */
const inFile = ({ line, column }: Position): Position => ({ line: line + 1, column });

function whyNoFrontMatter(lines: string[]): Problem {
  const first = lines.find((line) => line.trim() !== '');
  if (first === undefined) return fault('empty-body', 'the file is empty');
  const cause = FENCE.test(first.trim()) ? 'white space comes before the opening ---' : 'its first line is not ---';
  return fault('no-front-matter', `the file does not open with YAML front matter: ${cause}`, START);
}

async function readFrontMatter(lines: string[]): Promise<Pick<SkillMd, 'frontMatter' | 'problem'>> {
  if (!FENCE.test(lines[0] ?? '')) return { problem: whyNoFrontMatter(lines) };
  const end = lines.findIndex((line, index) => index > 0 && FENCE.test(line));
  if (end < 0) return { problem: fault('no-front-matter', 'the front matter has no closing ---', START) };
  const text = lines.slice(1, end).join('\n');
  if (Buffer.byteLength(text) > LIMITS.frontMatterBytes) return { problem: pastLimit('frontMatterBytes', 'the file') };

  // The YAML parser is slow to load, and most audits meet no skill.
  const { parseYaml } = await import('../../../engine/yaml-file.js');
  const { value, error, locate } = parseYaml(text);
  if (error) {
    const hint = /compact mappings/.test(error.message) ? '; put quotes round a value that holds ": "' : '';
    const position = inFile(error.position);
    return { problem: fault('invalid-yaml', `the front matter is not YAML: ${error.message}${hint}`, { position }) };
  }
  if (!isObject(value) || nestsDeeperThan(JSON.stringify(value), LIMITS.jsonDepth)) {
    return { problem: fault('not-a-mapping', 'the front matter is not a plain mapping of fields to values', START) };
  }
  return { frontMatter: { value, locate: (pointer) => inFile(locate(stepsOf(pointer))) } };
}

/** A byte order mark is noted, and the rest is still read. */
export async function readSkillMd(body: Buffer): Promise<SkillMd> {
  const hasBom = body.toString('utf8', 0, 3) === '\ufeff';
  const lines = new TextDecoder().decode(body).trimEnd().split(/\r?\n/);
  const read = isUtf8(body)
    ? await readFrontMatter(lines)
    : { problem: fault('not-utf8', 'the file is not UTF-8 text') };
  return { hasBom, lines: lines.length, ...read };
}
