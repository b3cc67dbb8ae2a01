import { quote } from '../../base/secrets.js';
import { isObject } from '../../base/values.js';
import type { Subject } from '../../engine/facts.js';
import { looksLikeHtml } from '../../model/document.js';
import { fault, type Problem } from '../../model/problems.js';
import type { Fetched } from '../../observe/fetch.js';
import { bodyOf, probeSubject, problemIn, statusOf } from './replies.js';

function formatProblem(fetched: Fetched, body: unknown): Problem | null {
  const { mediaType, response } = fetched;
  const details = { found: mediaType || undefined, expected: 'application/json' };
  if (looksLikeHtml(response?.body.toString('utf8', 0, 500) ?? '')) {
    return fault('html-page', `the ${response?.status} is an HTML page`, details);
  }
  if (!isObject(body)) return fault('invalid-json', `the body of the ${response?.status} is no JSON object`, details);
  if (mediaType === 'application/json') return null;
  return fault('wrong-media-type', `the ${response?.status} is served as ${quote(mediaType)}`, details);
}

/** Of requests that were meant to fail, those that did. One that the node did not answer is unseen. */
export function errorSubjects(fetches: Fetched[], parent: Subject): Subject[] {
  return fetches.flatMap((fetched): Subject[] => {
    const status = statusOf(fetched);
    if (status !== undefined && status < 400) return [];
    const body = bodyOf(fetched);
    const subject = probeSubject(fetched, parent, { status, body, stages: { json: formatProblem(fetched, body) } });
    return [status === undefined ? { ...subject, unseen: problemIn(fetched) } : subject];
  });
}
