import { member } from '../../../base/values.js';
import { looksLikeHtml } from '../../../model/document.js';
import { notAttempted, type Problem } from '../../../model/problems.js';
import type { Fetched } from '../../../observe/fetch.js';
import type { Observer } from '../../../observe/observer.js';
import { type Answer, post } from './query.js';

/** What servers with no such route say to a POST. A redirect that is not followed is one that would make it a GET. */
const NO_ROUTE = new Set([301, 302, 303, 403, 404, 405, 410, 501]);

async function isCatchAll({ fetched, query }: Answer, observer: Observer): Promise<boolean> {
  const elsewhere = new URL(`/${observer.io.nonce('mesh catch-all')}`, fetched.url).href;
  const { response } = await post(observer, elsewhere, JSON.stringify(query));
  return response?.status === fetched.response?.status && !!response && !!fetched.response?.body.equals(response.body);
}

/** How the reply to a first query shows that the optional endpoint is not there, if it does. */
export async function signOfAbsence(answer: Answer, observer: Observer): Promise<string | undefined> {
  const { response, problem, document, mediaType = '' } = answer.fetched;
  if (!response || problem?.outcome === 'inconclusive') return undefined;
  const { status, body } = response;
  if (NO_ROUTE.has(status)) return `it answers ${status}`;
  if (status >= 500 || status === 401) return undefined;
  // Object stores refuse a POST with a page of XML.
  const isPage = !document && (/html|xml/.test(mediaType) || looksLikeHtml(body.toString('utf8', 0, 500)));
  if (isPage) return `it answers ${status} with a web page`;
  const isDoubtful = !answer.results || member(document?.value, 'uadp_version') !== undefined;
  return isDoubtful && (await isCatchAll(answer, observer)) ? 'any other path gives the same reply' : undefined;
}

/** The whitepaper does not say that anyone may query a registry. */
export function lockOn({ response, problem }: Fetched): Problem | undefined {
  if (problem?.reason === 'robots-disallow') return notAttempted(problem.reason, problem.message);
  if (response?.status !== 401) return undefined;
  return notAttempted('needs-credentials', 'the mesh endpoint asks for credentials (401); give them with --header');
}
