import { collection } from '../../engine/facts.js';
import { notAttempted } from '../../model/problems.js';

export const ANCHORS = collection<{ url: string; domain?: string }>({
  about: 'The URL that was given as the target, if one was, and the domain whose DNS leads to it.',
  fields: ['url', 'domain'],
});

/** Why the checks of DNS records have nothing to examine. */
export const URL_TARGET = notAttempted('url-target', 'the target is a URL with no DNS record behind it');

/** Why `lint` cannot tell whose a file is. */
export const NEEDS_DOMAIN = notAttempted('offline', 'give --domain to compare it');
