import { describeLimit, LIMITS } from '../base/limits.js';
import { canonicalUrl, parseUrl, parseWebUrl } from '../base/names.js';
import { quote } from '../base/secrets.js';
import { type Document, parseJson, servedIn } from '../model/document.js';
import type { Io, Summarise } from '../model/evidence.js';
import type { HttpRequest, HttpResponse, Source } from '../model/exchange.js';
import { fault, inconclusive, type Problem, problemOf } from '../model/problems.js';
import { eventsIn, type ServerEvent } from '../net/event-stream.js';
import { mediaTypeOf } from '../net/http-body.js';
import type { Comparison } from './every-address.js';
import { describeStatus, obstacleIn } from './status.js';

/** A fetch stops at the first of these that it does not pass. */
export const FETCH_STAGES = ['https', 'connection', 'status', 'size', 'syntax'] as const;
type FetchStage = (typeof FETCH_STAGES)[number];

export interface Fetched {
  url: string;
  /** Where the redirects led. */
  finalUrl: string;
  redirects: { status: number; from: string; to: string }[];
  /** The leaf certificate of each host on the way, in DER. */
  certificates: { host: string; der: Buffer }[];
  evidence: string[];
  response?: HttpResponse;
  mediaType?: string;
  document?: Document;
  /** In place of `document`, when a request with `until` got an event stream. A matching event is the last. */
  events?: ServerEvent[];
  problem?: Problem;
  stoppedAt?: FetchStage;
  /** No server can have received the request. */
  unsent?: boolean;
  /** Each origin on the way that has several addresses, with the one that was connected to. */
  choices?: { origin: string; peer?: string; addresses: string[]; omitted?: number }[];
  noIpv6Route?: true;
  /** In a preview: what answered in place of a host on the way. */
  source?: Source;
  /** Set when it was fetched from every address. */
  comparison?: Comparison;
}

export interface FetchOptions extends Partial<Omit<HttpRequest, 'url'>> {
  /** The protocol's own size limit. A larger body then fails, where past our own limit it would be inconclusive. */
  mustFitIn?: number;
  summarise?: Summarise;
  /** False when the protocol forbids it. A redirect is then the reply. */
  followsRedirects?: boolean;
  /** Requests to this origin go to this one of its addresses. */
  pin?: { origin: string; address: string };
}

const REDIRECTS = new Set([301, 302, 303, 307, 308]);

/** What stops us from requesting a URL at all. */
export function urlProblem(text: string, wording = 'the URL is'): Problem | undefined {
  const url = parseWebUrl(text);
  const details = { found: quote(text), expected: 'an absolute https:// URL' };
  if (!url) return fault('not-a-web-url', `${wording} not an absolute HTTPS URL`, details);
  if (url.protocol !== 'https:') return fault('plain-http', `${wording} plain HTTP, which is not followed`, details);
  if (url.username || url.password)
    return fault('credentials-in-url', `${wording} one with credentials in it`, details);
  return undefined;
}

/** One request and its redirects. A redirect that would turn a POST into a GET is returned, not followed. */
export async function fetchUrl(io: Pick<Io, 'http'>, url: string, options: FetchOptions = {}): Promise<Fetched> {
  const { mustFitIn, summarise, pin, followsRedirects = true, method = 'GET', ...rest } = options;
  const fetched: Fetched = { url, finalUrl: url, redirects: [], certificates: [], evidence: [], unsent: true };
  const stop = (stoppedAt: FetchStage, problem: Problem): Fetched => ({
    ...fetched,
    stoppedAt,
    problem: { ...problem, evidence: fetched.evidence },
  });
  const stopwatch = { elapsed: 0 };
  const maxBytes = mustFitIn ?? rest.maxBytes;

  for (;;) {
    const hop = fetched.redirects.at(-1);
    const unusable = urlProblem(fetched.finalUrl, hop && `${hop.from} redirects (${hop.status}) to a place that is`);
    if (unusable) return stop('https', unusable);
    const current = new URL(fetched.finalUrl);
    if (hop && rest.credential !== undefined && current.origin !== new URL(url).origin) {
      const message = `${hop.from} redirects to another origin, ${current.origin}, where ${rest.credential} is not sent`;
      return stop('https', inconclusive('credential-withheld', message));
    }
    // Two fetches can meet after a redirect. The label keeps their exchanges apart, whichever arrives first.
    const label = hop ? `${rest.label ?? 'redirected'} from ${url}` : rest.label;
    const { origin } = current;
    const pinned = pin?.origin === origin && { address: pin.address };
    const request = { ...rest, ...pinned, method, url: canonicalUrl(current), maxBytes, label };
    const outcome = await io.http(request, { stopwatch, summarise });
    const { id, peer, response, failure, certificates, addresses } = outcome;
    if (addresses) {
      const earlier = fetched.choices?.filter((choice) => choice.origin !== origin) ?? [];
      fetched.choices = [...earlier, { origin, peer, addresses, omitted: outcome.omittedAddresses }];
    }
    if (outcome.noIpv6Route) fetched.noIpv6Route = true;
    if (outcome.source) fetched.source = outcome.source;
    if (peer || response) fetched.unsent = false;
    fetched.evidence.push(id);
    if (!response) return stop('connection', problemOf(failure ?? { code: 'network-error', message: 'no reply' }));
    if (certificates?.[0]) fetched.certificates.push({ host: current.host, der: certificates[0] });

    const { status, headers } = response;
    const follows = followsRedirects && REDIRECTS.has(status) && (method === 'GET' || status >= 307);
    if (follows && headers.location !== undefined) {
      // Header values arrive as Latin-1, and servers put raw UTF-8 in Location.
      const location = Buffer.from(headers.location, 'latin1').toString();
      const to = parseUrl(location, current.href)?.href ?? location;
      fetched.redirects.push({ status, from: current.href, to });
      if (fetched.redirects.some(({ from }) => from.split('#')[0] === to.split('#')[0])) {
        return stop('status', fault('redirect-loop', `the redirects go round in a loop, back to ${to}`));
      }
      if (fetched.redirects.length > LIMITS.redirects) {
        const message = `the redirects go on past ${describeLimit('redirects')}`;
        return stop('status', inconclusive('too-many-redirects', message));
      }
      fetched.finalUrl = to;
      continue;
    }

    fetched.response = response;
    fetched.mediaType = mediaTypeOf(response);
    const refusal = obstacleIn(response) ?? (status === 200 ? undefined : describeStatus(status));
    if (refusal) return stop('status', refusal);
    if (rest.until && fetched.mediaType === 'text/event-stream') fetched.events = eventsIn(response.body);
    if (!response.oversized) return fetched;
    const size = `${(maxBytes ?? LIMITS.bodyBytes).toLocaleString('en-US')} bytes`;
    if (mustFitIn) return stop('size', fault('too-large', `the body is larger than ${size}`));
    return stop('size', inconclusive('limit-exceeded', `the body is past our limit of ${size}, after decompression`));
  }
}

export function withJson(fetched: Fetched): Fetched {
  if (fetched.problem || fetched.events || !fetched.response) return fetched;
  const { document, problem } = parseJson(fetched.response.body, { isFetched: true });
  const { evidence } = fetched;
  const exchange = evidence.at(-1);
  if (!problem) return { ...fetched, document: servedIn(exchange, document) };
  const wasSentAway = problem.reason === 'html-page' && fetched.redirects.length > 0;
  const message = wasSentAway ? `this redirects to an HTML page, ${fetched.finalUrl}` : problem.message;
  const position = problem.position && { ...problem.position, exchange };
  return { ...fetched, stoppedAt: 'syntax', problem: { ...problem, message, position, evidence } };
}

/** A local file, as though it had been fetched. */
export function fetchedFile(name: string, body: Buffer, mustFitIn?: number): Fetched {
  const response = { status: 200, headers: {}, body };
  const fetched = { url: name, finalUrl: name, redirects: [], certificates: [], evidence: [], response };
  if (body.length <= (mustFitIn ?? LIMITS.bodyBytes)) return withJson(fetched);
  const problem = mustFitIn
    ? fault('too-large', `the file is larger than ${mustFitIn.toLocaleString('en-US')} bytes`)
    : inconclusive('limit-exceeded', `the file is past ${describeLimit('bodyBytes')}`);
  return { ...fetched, stoppedAt: 'size', problem };
}
