import { isUtf8 } from 'node:buffer';
import { LIMITS } from '../../../base/limits.js';
import type { Yaml } from '../../../engine/yaml-file.js';

export interface SkillMd {
  isUtf8: boolean;
  lines: number;
  /** The first line that is not blank, with any blank ones before it, and without a byte order mark. */
  opening: string;
  /** The text between the fences, if the file opens with one and has a second. */
  fenced?: string;
  /** That text as parsed, unless it is too long. */
  yaml?: Yaml;
}

export const FENCE = /^---[ \t]*$/;

export async function readSkillMd(body: Buffer): Promise<SkillMd> {
  const lines = new TextDecoder().decode(body).trimEnd().split(/\r?\n/);
  const opening = lines.slice(0, lines.findIndex((line) => line.trim() !== '') + 1).join('\n');
  const file = { isUtf8: isUtf8(body), lines: lines.length, opening };
  const end = lines.findIndex((line, index) => index > 0 && FENCE.test(line));
  if (!FENCE.test(opening) || end < 0) return file;
  const fenced = lines.slice(1, end).join('\n');
  if (Buffer.byteLength(fenced) > LIMITS.frontMatterBytes) return { ...file, fenced };
  // The YAML parser is slow to load, and most audits meet no skill.
  const { parseYaml } = await import('../../../engine/yaml-file.js');
  return { ...file, fenced, yaml: parseYaml(fenced) };
}
