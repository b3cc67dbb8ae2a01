import { canonicalUrl, parseWebUrl } from '../../base/names.js';

/** A published URL in the spelling under which two for one resource are equal. */
export function spellingOf(text: string): string {
  const url = parseWebUrl(text);
  return url && !url.username && !url.password ? canonicalUrl(url) : text;
}
