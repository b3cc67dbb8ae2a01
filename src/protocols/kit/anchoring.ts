import type { Collection, CollectionSpec, Staged } from '../../engine/facts.js';
import { fault, notAttempted, type Problem } from '../../model/problems.js';

export const ANCHORS: CollectionSpec = {
  about: 'The URL that was given as the target, if one was, and the domain whose DNS leads to it.',
  fields: ['url', 'domain'],
  stages: ['anchored'],
};

/** Why the checks of DNS records have nothing to examine. */
export const URL_TARGET = notAttempted('url-target', 'the target is a URL with no DNS record behind it');

export function anchorOf(
  url: string | undefined,
  { domain, problem }: { domain?: string; problem?: Problem },
): Collection<Staged & { url: string; domain?: string }> {
  if (!url) return { subjects: [] };
  const anchored = domain
    ? null
    : (problem ?? fault('no-record', 'no DNS record leads to this URL, so it is unverified'));
  return { subjects: [{ label: url, value: { url, domain, stages: { anchored } } }] };
}
