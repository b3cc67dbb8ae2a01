import type { Area } from '../subjects.js';
import { collectSkills } from './collect.js';

export const SKILLS: Area = {
  kinds: ['skills-index', 'skill-md'],
  collect: collectSkills,
  predicates: {},
  collections: {
    skillDownloads: {
      about: 'Each fetch of a skills index, a SKILL.md, or another file that an index gives a digest for.',
      fields: ['url'],
      stages: ['address', 'served', 'bom', 'front-matter'],
    },
    skillIndexes: { about: 'Each skills index.', fields: ['$schema', 'skills'], published: true },
    indexEntries: {
      about: 'Each entry of a skills index.',
      fields: ['name', 'description', 'type', 'url', 'digest', 'files'],
      published: true,
    },
    indexLinks: { about: 'The URL that the AgentRoot CLI takes from each index entry, or null.', fields: ['url'] },
    skillTexts: { about: 'The length of each SKILL.md.', fields: ['lines'] },
    skills: {
      about: 'The front matter of each SKILL.md.',
      fields: ['name', 'description', 'license'],
      published: true,
    },
    skillListings: {
      about: 'The name and digest under which a file is listed, beside its own.',
      fields: ['listedName', 'name', 'listedDigest', 'digest'],
    },
  },
};
