import { listAt, textAt } from '../../base/values.js';
import type { Subject } from '../../engine/facts.js';
import { subjectAt } from './documents.js';

/** A file that an entry or an index leads to. */
export interface Listed {
  url: string;
  /** Archives and supporting files are fetched only for their digests. */
  isSkillMd: boolean;
  /** The skill's name, in the forms of index where that is an identifier and not a title. */
  name?: string;
  digest?: string;
  /** Where it is listed. */
  at: Subject;
}

/** In the order in which the AgentRoot CLI tries them. */
const URL_FIELDS = ['skill_md', 'skill_md_url', 'file', 'url'];

const SKILL_MD = 'SKILL.md';

export function urlIn(entry: unknown): string | undefined {
  return URL_FIELDS.map((field) => textAt(entry, field)).find(Boolean);
}

/** What an index entry leads to, in any of the known forms. Its URLs may be relative. */
export function listedBy(entry: Subject): Listed[] {
  const { value } = entry;
  const [url, name, type] = [urlIn(value), textAt(value, 'name'), textAt(value, 'type')];
  if (url) {
    const isSkillMd = type !== 'archive';
    const digest = textAt(value, 'digest');
    return [{ url, isSkillMd, name: type === 'skill-md' ? name : undefined, digest, at: entry }];
  }
  if (!name) return [];
  const folder = encodeURIComponent(name.toWellFormed());
  return listAt(value, 'files').flatMap((file, index): Listed[] => {
    const path = typeof file === 'string' ? file : textAt(file, 'path');
    const digest = textAt(file, 'digest');
    if (path === undefined || (path !== SKILL_MD && digest === undefined)) return [];
    const at = subjectAt(entry, 'files', index);
    return [{ url: `./${folder}/${path}`, isSkillMd: path === SKILL_MD, name, digest, at }];
  });
}
