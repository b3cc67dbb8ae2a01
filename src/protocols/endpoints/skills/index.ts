import { collection, published } from '../../../engine/facts.js';
import { ifServed, publicAddress } from '../../kit/address.js';
import type { Area } from '../subjects.js';
import { collectSkillFile, collectSkills } from './probe.js';
import { type DownloadFact, hasFrontMatter, servesFile } from './rules.js';

export const COLLECTIONS = {
  skillDownloads: collection<DownloadFact>({
    about: 'Each fetch of a skills index, a SKILL.md, or another file that an index gives a digest for.',
    fields: ['url', 'firstBytes'],
    rules: {
      'public-address': ifServed(publicAddress),
      'serves-file': ifServed<DownloadFact>(servesFile),
      'has-front-matter': hasFrontMatter,
    },
  }),
  skillIndexes: published('Each skills index.', ['$schema', 'skills']),
  indexEntries: published('Each entry of a skills index.', ['name', 'description', 'type', 'url', 'digest', 'files']),
  indexLinks: collection<{ url: string | null }>({
    about: 'The URL that the AgentRoot CLI takes from each index entry, or null.',
    fields: ['url'],
  }),
  skillTexts: collection<{ lines: number }>({ about: 'The length of each SKILL.md.', fields: ['lines'] }),
  skills: published('The front matter of each SKILL.md.', ['name', 'description', 'license']),
  skillListings: collection<{ listedName?: string; name?: string; listedDigest?: string; digest?: string }>({
    about: 'The name and digest under which a file is listed, beside its own.',
    fields: ['listedName', 'name', 'listedDigest', 'digest'],
  }),
};

export const SKILLS: Area = {
  kinds: ['skills-index', 'skill-md'],
  collections: COLLECTIONS,
  collect: collectSkills,
  collectFile: collectSkillFile,
};
