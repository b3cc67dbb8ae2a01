import { parseUrl } from '../../base/names.js';
import { about, fault, inconclusive, type Problem } from '../../model/problems.js';
import type { Fetched } from '../../observe/fetch.js';
import { describeReply, saying, textIn, wordsIn } from './said.js';

type Hop = Fetched['redirects'][number];

export const NEEDS_AUTHORISATION = 'needs-authorisation';
export const SIGN_IN_PAGE = 'sign-in-page';

const SIGN_IN_PATH = /(?:^|[/_.-])(?:sign[-_]?[io]n|log[-_]?[io]n|sso|saml2?|authori[sz]e|authenticate)(?:$|[/_.-])/i;
const PASSWORD_FIELD = /<input[^<>]{0,500}type=["']?password/i;

/** How guards against DNS rebinding word it: those of the MCP SDKs, Starlette, Django, Rails, Vite and ASP.NET. */
const REFUSES_HOST =
  /\b(?:invalid|blocked|disallowed|untrusted|forbidden) ?(?:http_)?host|\bhost(?: header| ?name)?(?: \S{1,300})? (?:is )?not (?:allowed|permitted|trusted)/i;

const describeHop = ({ from, status, to }: Hop): string => `${from} redirects (${status}) to ${to}`;

/** A redirect that was returned, not followed, as it would have turned a POST into a GET. */
function unfollowedHop({ finalUrl, response }: Fetched): Hop | undefined {
  const location = response?.headers.location;
  if (!response || location === undefined || response.status < 301 || response.status > 303) return undefined;
  return { from: finalUrl, status: response.status, to: parseUrl(location, finalUrl)?.href ?? location };
}

function lastHop(fetched: Fetched): Hop | undefined {
  return unfollowedHop(fetched) ?? fetched.redirects.at(-1);
}

function hostRefused(fetched: Fetched): Problem | undefined {
  const status = fetched.response?.status;
  const isWorded = (status === 400 || status === 403) && REFUSES_HOST.test(`${wordsIn(fetched)}\n${textIn(fetched)}`);
  if (status !== 421 && !isWorded) return undefined;
  const { host } = new URL(fetched.finalUrl);
  return fault('host-refused', `the server refuses its public host name, ${host}: ${describeReply(fetched)}`, {
    found: `status ${status}`,
    expected: `${host} among the server's allowed hosts, and in the Host header that a proxy passes on`,
  });
}

/** The request never reached the application, so no other request to this URL would. */
export function unreached(fetched: Fetched): Problem | undefined {
  const hop = lastHop(fetched);
  if (hop?.to.startsWith('http:')) {
    const message = `${describeHop(hop)}, which is plain HTTP and was not followed; declare the final HTTPS URL`;
    return fault('redirect-to-http', message, { found: hop.to, expected: 'an HTTPS URL that answers by itself' });
  }
  const { response, problem } = fetched;
  return hostRefused(fetched) ?? (!response || problem?.outcome === 'inconclusive' ? problem : undefined);
}

function signInPage(fetched: Fetched, protocol: string): Problem | undefined {
  const { response, mediaType } = fetched;
  const hop = lastHop(fetched);
  const isSentThere = hop && SIGN_IN_PATH.test(parseUrl(hop.to)?.pathname ?? '');
  const asksForPassword = mediaType === 'text/html' && PASSWORD_FIELD.test(response?.body.toString('latin1') ?? '');
  if (!isSentThere && !asksForPassword) return undefined;
  const message = `${hop ? `${describeHop(hop)}, a` : 'this is a'} sign-in page, not an ${protocol} challenge`;
  return fault(SIGN_IN_PAGE, message, { expected: 'status 401 with a WWW-Authenticate header' });
}

/** Something guards the URL. A proper challenge shows neither that the protocol is spoken there nor that it is not. */
export function guarded(fetched: Fetched, protocol: string): Problem | undefined {
  const { status, headers } = fetched.response ?? {};
  const hasChallenge = (status === 401 || status === 403) && headers?.['www-authenticate'] !== undefined;
  const page = hasChallenge ? undefined : signInPage(fetched, protocol);
  if (page) return page;
  const details = { found: `status ${status}` };
  if (status === 402) return inconclusive('needs-payment', 'needs payment; protocol unconfirmed', details);
  if (status !== 401 && !hasChallenge) return undefined;
  return inconclusive(NEEDS_AUTHORISATION, 'needs authorization; protocol unconfirmed', details);
}

/** Weaker signs, which count once nothing else has worked. Gateways answer 403 to a missing API key. */
export function turnedAway(fetched: Fetched): Problem | undefined {
  if (fetched.response?.status === 403)
    return inconclusive('forbidden', `access is forbidden (403)${saying(fetched)}; protocol unconfirmed`);
  const hop = unfollowedHop(fetched);
  const advice = 'which clients follow with a GET, so the request is lost; declare the final HTTPS URL';
  return hop && fault('redirect-drops-post', `${describeHop(hop)}, ${advice}`, { found: hop.to });
}

export function refusalIn(fetched: Fetched, protocol: string): Problem | undefined {
  return unreached(fetched) ?? guarded(fetched, protocol) ?? turnedAway(fetched);
}

/** What is wrong with the reply to an MCP request: that it was refused, if it was, or else `otherwise`. */
export function refusedOr(otherwise: Problem, request: string, fetched: Fetched): Problem {
  const refusal = refusalIn(fetched, 'MCP');
  return refusal ? about(request, refusal) : otherwise;
}

/** The problem of a document that was asked for, with a guard in front of it named as such. */
export function documentProblem(fetched: Fetched, protocol: string): Problem | undefined {
  const { problem, stoppedAt } = fetched;
  if (!problem) return undefined;
  const said = stoppedAt === 'status' && problem.reason !== 'not-found' ? saying(fetched) : '';
  return unreached(fetched) ?? guarded(fetched, protocol) ?? { ...problem, message: problem.message + said };
}
