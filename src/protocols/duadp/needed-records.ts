import { distinct, listAt, textsAt } from '../../base/values.js';
import { type NeededRecord, type ServedDocuments, txtData } from '../kit/needed-records.js';
import { WELL_KNOWN } from './document.js';
import { PREFIX } from './read/srv.js';

/** `cap=` is only a hint, so it has no capability that would break the field, and is left out if one string cannot hold it. */
export function neededRecords(domain: string, documents: ServedDocuments): NeededRecord[] {
  const capabilities = listAt(documents.get(WELL_KNOWN), 'agents').flatMap((agent) => textsAt(agent, 'capabilities'));
  const hint = `cap=${distinct(capabilities.filter((name) => /^[\w.:/-]+$/.test(name))).join(',')}`;
  const hints = hint !== 'cap=' && hint.length <= 255 ? [hint] : [];
  return [
    { prefix: PREFIX, type: 'SRV', data: `10 1 443 ${domain}.` },
    { prefix: PREFIX, type: 'TXT', data: txtData('v=ossa1', ...hints) },
  ];
}
