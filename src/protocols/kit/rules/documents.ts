import { quote } from '../../../base/secrets.js';
import { stepsOf } from '../../../base/values.js';
import type { Ruling } from '../../../engine/facts.js';
import { unshown } from '../../../model/preview.js';
import { about, fault, notAttempted } from '../../../model/problems.js';
import type { FetchFact } from '../documents.js';
import { leaksIn } from '../leaks.js';

export const NOT_SERVED = notAttempted('offline', 'a local file is not served; `assay check` tests this');

export function allowedMediaType({ isLocalFile, source, document, mediaType = '', allowedTypes }: FetchFact): Ruling {
  if (isLocalFile) return NOT_SERVED;
  if (!document || allowedTypes.length === 0) return undefined;
  if (source === 'folder') return unshown('serving');
  if (allowedTypes.includes(mediaType)) return null;
  const message = mediaType ? `it is served as ${quote(mediaType)}` : 'it is served with no Content-Type';
  return fault('wrong-media-type', message, { found: mediaType || undefined, expected: allowedTypes[0] });
}

export function uniqueKeys({ document }: FetchFact): Ruling {
  return document?.duplicateKeys().map((pointer) => {
    const name = quote(stepsOf(pointer).at(-1));
    return fault('duplicate-key', `${name} is written twice, and parsers differ on which counts`, { pointer });
  });
}

export function noSecrets({ document, body }: FetchFact): Ruling {
  if (!document) return undefined;
  const leaks = leaksIn(document.value);
  // The parser drops the first of two members with one name, but it is published all the same.
  return leaks.length === 0 && document.duplicateKeys().length > 0 ? leaksIn(body?.toString()) : leaks;
}

const SHOWN_DIFFERENCES = 3;

/** Each other address of the host accepts a connection, and serves the same. */
export function sameAtEveryAddress({ address: audited, copies = [], mediaType, source }: FetchFact): Ruling {
  if (source) return unshown('copies');
  if (copies.length === 0) return undefined;
  return copies.flatMap(({ address, problem, differences, mediaType: served }) => {
    // Another address answered, so a refusal is not this machine being shut in.
    if (problem?.reason === 'connection-refused') {
      return fault('address-refuses', `${address} refuses connections, while ${audited} serves the document`);
    }
    if (problem) return about(`at ${address}`, problem);
    if (differences.length > 0) {
      const places = differences.slice(0, SHOWN_DIFFERENCES).map((at) => at || 'the top level');
      const more = differences.length > places.length ? ` and ${differences.length - places.length} more` : '';
      const message = `${address} and ${audited} serve different content, at ${places.join(', ')}${more}`;
      return fault('content-differs', message);
    }
    if (served === mediaType) return [];
    return fault('content-differs', `${address} serves it as ${quote(served)}, and ${audited} as ${quote(mediaType)}`);
  });
}
