import { quote } from '../../base/secrets.js';
import { NOT_APPLICABLE, type Predicate } from '../../engine/facts.js';
import { about, fault } from '../../model/problems.js';
import type { FetchFact } from './documents.js';

const SHOWN_DIFFERENCES = 3;

export const sameAtEveryAddress: Predicate<FetchFact> = {
  about: "Each other address of the document's host accepts a connection, and serves the same.",
  reads: ['address', 'copies', 'mediaType'],
  test({ address: audited, copies = [], mediaType }) {
    if (copies.length === 0) return NOT_APPLICABLE;
    return copies.flatMap(({ address, problem, differences, mediaType: served }) => {
      // Another address answered, so a refusal is not this machine being shut in.
      if (problem?.reason === 'connection-refused') {
        return fault('address-refuses', `${address} refuses connections, while ${audited} serves the document`);
      }
      if (problem) return about(`at ${address}`, problem);
      if (differences.length > 0) {
        const places = differences.slice(0, SHOWN_DIFFERENCES).map((at) => at || 'the top level');
        const more = differences.length > places.length ? ` and ${differences.length - places.length} more` : '';
        return fault(
          'content-differs',
          `${address} and ${audited} serve different content, at ${places.join(', ')}${more}`,
        );
      }
      if (served === mediaType) return [];
      return fault(
        'content-differs',
        `${address} serves it as ${quote(served)}, and ${audited} as ${quote(mediaType)}`,
      );
    });
  },
};
