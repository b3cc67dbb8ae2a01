import { isDeepStrictEqual } from 'node:util';
import { canonicalJson } from '../../base/canonical.js';
import { parseUrl } from '../../base/names.js';
import { jsonIn, remember } from '../../base/values.js';
import { type HttpExchange, requestMeaning } from '../../model/evidence.js';
import type { HttpRequest } from '../../model/exchange.js';

/** With one of these, a request asks something else, and not the same thing in another way. */
const CHANGES_THE_QUESTION = /^(?:authorization|cookie|origin|range|if-.*)$/i;

const plainBody = (body = ''): string => canonicalJson(jsonIn(body)) ?? body;

/** What a request asks, and apart from that, how: the parts that one build may word otherwise than another. */
function partsOf(request: HttpRequest): { question: string; manner: Set<string> } {
  const { headers = {}, label = '', maxBytes, timeout, ownConnection, unpaced, cleansUp, hold, ...rest } = request;
  const url = parseUrl(request.url);
  url?.searchParams.sort();
  const fields = Object.entries(headers);
  const question = requestMeaning({
    ...rest,
    url: url?.href ?? request.url,
    headers: Object.fromEntries(fields.filter(([name]) => CHANGES_THE_QUESTION.test(name))),
    body: plainBody(request.body),
    resume: request.resume === undefined ? undefined : '',
  });
  const settings = Object.entries({ maxBytes, timeout, ownConnection, unpaced, cleansUp, label });
  const words = `${label} ${hold ?? ''} ${request.resume ?? ''}`.split(/\W+/);
  return { question, manner: new Set([...[...fields, ...settings].map((pair) => pair.join(': ')), ...words]) };
}

function distance(one: Set<string>, other: Set<string>): number {
  return one.size + other.size - 2 * [...one].filter((part) => other.has(part)).length;
}

const answerOf = ({ response, failure }: HttpExchange): unknown => [response?.status, response?.body, failure?.code];

/**
 * Finds the exchange that stands for a request in another build's evidence: the closest that asks the same question.
 * Where equally close ones had different answers, none does.
 */
export function standInsAmong(
  exchanges: HttpExchange[],
): (request: HttpRequest, occurrence: number) => HttpExchange | undefined {
  const byQuestion = new Map<string, { exchange: HttpExchange; manner: Set<string> }[]>();
  for (const exchange of exchanges) {
    const { question, manner } = partsOf(exchange.request);
    remember(byQuestion, question, () => []).push({ exchange, manner });
  }
  return (request, occurrence) => {
    const { question, manner } = partsOf(request);
    const alike = (byQuestion.get(question) ?? []).map((one) => ({ ...one, distance: distance(manner, one.manner) }));
    const least = alike.reduce((found, one) => Math.min(found, one.distance), Number.POSITIVE_INFINITY);
    const [first, ...others] = alike.flatMap(({ exchange, distance }) =>
      distance === least && exchange.occurrence === occurrence ? exchange : [],
    );
    return first && others.every((other) => isDeepStrictEqual(answerOf(other), answerOf(first))) ? first : undefined;
  };
}
