import { parseUrl } from '../../base/names.js';
import { member, textAt } from '../../base/values.js';
import type { Subject } from '../../engine/facts.js';
import { firstName, nameIn } from '../../engine/naming.js';
import { itemsOf } from '../kit/documents.js';
import { plainEntry } from '../kit/entries.js';
import type { Entry } from '../kit/protocol.js';
import { listedBy } from '../kit/skill-listings.js';
import type { Contents, Served } from './collections.js';

const CURRENT_SCHEMA = 'https://schemas.agentskills.io/discovery/0.2.0/schema.json';

function isSkipped({ value }: Subject): boolean {
  const type = textAt(value, 'type');
  return !!type && type !== 'skill-md' && type !== 'archive';
}

function entryOf(skill: Subject, base: string): Entry[] {
  const [name] = skill.entries?.map(nameIn) ?? [];
  if (name === undefined) return [];
  const files = listedBy(skill);
  const file = files.find(({ isSkillMd }) => isSkillMd) ?? files[0];
  const endpoint = file && parseUrl(file.url, base)?.href;
  const description = textAt(skill.value, 'description');
  return [plainEntry(skill, { name, identity: `skill:${name}`, type: 'skill', description, endpoint })];
}

export function readSkillsIndex({ subject: index, base }: Served): Contents {
  const schema = member(index.value, '$schema');
  // Clients do not process an index whose $schema they do not know.
  const { subjects, gap } = itemsOf(schema === undefined || schema === CURRENT_SCHEMA ? [index] : [], 'skills');
  const items = subjects.map((item) => ({
    ...item,
    entries: firstName(textAt(item.value, 'name'), textAt(item.value, 'url')),
  }));
  const skills = { subjects: items.filter((item) => !isSkipped(item)), gap };
  const entries = skills.subjects.flatMap((skill) => entryOf(skill, base));
  return {
    entries,
    endpoints: entries.map(({ subject }) => ({ kind: 'skills-index', url: base, declaredBy: subject, isJudged: true })),
    facts: {
      indexes: { subjects: [index] },
      indexItems: { subjects: items, gap },
      listedSkills: skills,
      [schema === undefined ? 'earlierSkills' : 'currentSkills']: skills,
    },
  };
}
