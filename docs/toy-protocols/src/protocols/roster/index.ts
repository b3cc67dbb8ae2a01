import { member, textAt } from '../../base/values.js';
import { published } from '../../engine/facts.js';
import { fetchesSpec, itemsOf } from '../kit/documents.js';
import { plainEntry } from '../kit/entries.js';
import { findDocument, type PathLocator } from '../kit/locators.js';
import type { Protocol } from '../kit/protocol.js';
import { COMMON_PREDICATES } from '../kit/rules/predicates.js';

const FILE: PathLocator = {
  path: '/.well-known/roster.json',
  recognises: (value) => member(value, 'roster') !== undefined,
};

export const roster: Protocol = {
  id: 'roster',
  title: 'Roster',
  records: [],
  paths: [FILE],
  presenceCheck: 'roster.file.reachable',
  predicates: COMMON_PREDICATES,
  collections: {
    fetches: fetchesSpec('The fetch of the file.'),
    files: published('The file.', ['roster']),
  },

  async read(context) {
    const { fetched, fetches, contents } = await findDocument(FILE, context);
    const entries = itemsOf(contents.subjects, 'roster').subjects.flatMap((subject) => {
      const name = textAt(subject.value, 'name');
      return name ? plainEntry(subject, { name, endpoint: textAt(subject.value, 'url') }) : [];
    });
    return { fetched, entries, facts: { fetches, files: contents } };
  },
};
