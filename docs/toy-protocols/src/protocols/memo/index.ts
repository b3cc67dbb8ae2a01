import { published } from '../../engine/facts.js';
import { ANSWERS } from '../kit/dns.js';
import { plainEntry } from '../kit/entries.js';
import { findTxt, type RecordLocator, txtCollection } from '../kit/locators.js';
import type { Protocol } from '../kit/protocol.js';
import { COMMON_PREDICATES } from '../kit/rules/predicates.js';

const RECORD: RecordLocator = { prefix: '_memo', type: 'TXT', recognises: (text) => /^v=memo/i.test(text) };

function fieldsOf(text: string): Record<string, string | undefined> {
  return Object.fromEntries(text.split(' ').map((field) => field.split(/=(.*)/, 2)));
}

export const memo: Protocol = {
  id: 'memo',
  title: 'Memo',
  records: [RECORD],
  paths: [],
  presenceCheck: 'memo.txt.present',
  predicates: COMMON_PREDICATES,
  collections: { answers: ANSWERS, txt: published('The fields of each record.', ['v', 'name', 'url']) },

  async read(context) {
    const found = await findTxt(RECORD, context.target.host, context);
    const txt = txtCollection(found, fieldsOf);
    const entries = txt.subjects.flatMap((subject) => {
      const { name, url } = subject.value;
      return name ? plainEntry(subject, { name, endpoint: url }) : [];
    });
    return { answers: [found.answer], ignored: found.ignored, entries, facts: { txt } };
  },
};
