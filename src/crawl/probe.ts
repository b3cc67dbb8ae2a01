import { controlsFor } from '../audit/context.js';
import { hostOf, isAtOrUnder } from '../base/names.js';
import type { Target } from '../base/target.js';
import { remember } from '../base/values.js';
import { type Handling, type Io, requestMeaning } from '../model/evidence.js';
import type { AskDns, DnsOutcome, DnsQuestion, HttpOutcome, HttpRequest, Transport } from '../model/exchange.js';
import { hasClass, isUnreachable } from '../model/reasons.js';
import { Observer } from '../observe/observer.js';
import { type Detecting, detect, type Presence } from '../protocols/kit/presence.js';
import type { Protocol } from '../protocols/kit/protocol.js';
import type { Job, ProfileLink, Visited } from '../store/model.js';
import { outcomeAmong, type Swept } from './dns/sweep.js';
import type { OptOuts } from './politeness/opt-outs.js';
import { pageElsewhere } from './politeness/redirects.js';

/** The one row of a target at which no profile is present, from the reason that each profile gave. */
export function absenceOf(reasons: string[]): Visited {
  const at = Date.now();
  const refusal = reasons.find((reason) => hasClass(reason, 'refusal'));
  if (refusal) return { verdict: 'excluded', reason: refusal, at };
  const reason = reasons.find((each) => each === 'serves-another-domain') ?? reasons.find(isUnreachable) ?? reasons[0];
  return {
    verdict: 'absent',
    reason,
    at,
    ...(reasons.some((each) => hasClass(each, 'transient')) && { retryAfter: 0 }),
  };
}

/** The cheap first stage. It keeps no evidence, but remembers its exchanges so that an audit need not repeat them. */
export class Probe {
  private readonly answers = new Map<string, Promise<DnsOutcome>>();
  private readonly exchanges: { request: HttpRequest; outcome: HttpOutcome; questions: DnsQuestion[] }[] = [];

  constructor(
    private readonly transport: Transport,
    private readonly optOuts: OptOuts,
    /** What a sweep has already asked. */
    private readonly swept: Swept[] = [],
  ) {}

  private readonly dns: AskDns = (question) =>
    remember(this.answers, `${question.type} ${question.name}`, async (): Promise<DnsOutcome> => {
      const { name } = question;
      if (this.optOuts.covers(name)) {
        return { failure: { code: 'opted-out', message: `not asked: ${name} has opted out of this crawl` } };
      }
      return outcomeAmong(this.swept, question) ?? this.transport.dns(question);
    });

  /** At `skimmedHost` and the hosts under it, it spends as little as it can on what is no document. */
  private async http(request: HttpRequest, handling?: Handling, skimmedHost?: string): Promise<HttpOutcome> {
    const questions: DnsQuestion[] = [];
    const ask: AskDns = (question) => {
      questions.push(question);
      return this.dns(question);
    };
    const skims = skimmedHost !== undefined && isAtOrUnder(hostOf(new URL(request.url)), skimmedHost);
    const outcome = await this.transport.http(skims ? { ...request, skims } : request, ask, handling?.stopwatch);
    const { response } = outcome;
    if (!response?.skimmed) this.exchanges.push({ request, outcome, questions });
    const page = skims && response && pageElsewhere(request.url, response);
    return page ? { failure: { code: 'sent-elsewhere', message: `this redirects to ${page.href}` } } : outcome;
  }

  /** The target's result, or undefined when it publishes something and needs a full audit. */
  async run(
    target: Target,
    { among, named }: Detecting,
    { dnsOnly, isKnown }: Pick<Job, 'dnsOnly' | 'isKnown'>,
  ): Promise<Visited | undefined> {
    const skimmedHost = target.url || isKnown ? undefined : target.host;
    const http: Io['http'] = async (request, handling) => ({
      ...(await this.http(request, handling, skimmedHost)),
      id: '',
    });
    const io = { observedAt: Date.now(), nonce: String, dns: this.dns, http };
    const observer = new Observer(io, [], controlsFor(among.map(({ id }) => id)));
    const look = (dnsOnly: boolean): Promise<Presence[]> =>
      Promise.all(among.map((protocol) => detect(protocol, target, observer, { among, named, dnsOnly })));
    let presences = await look(true);
    if (!dnsOnly && presences.every(({ status }) => status !== 'present')) presences = await look(false);

    const absences: Record<string, string> = {};
    const links: ProfileLink[] = [];
    let doubt: string | undefined;
    for (const [index, presence] of presences.entries()) {
      const protocol = among[index] as Protocol;
      if (presence.status === 'present') return undefined;
      const served = presence.status === 'absent' && presence.absence.serves;
      if (served) links.push({ profile: protocol.id, kind: 'served', target: served, declared: served });
      if (presence.status === 'absent') absences[protocol.id] = presence.absence.reason;
      else if (hasClass(presence.problem.reason, 'refusal')) absences[protocol.id] = presence.problem.reason;
      else doubt ??= presence.problem.reason;
    }
    if (doubt === undefined)
      return { ...absenceOf(Object.values(absences)), absences, ...(links.length > 0 && { links }) };
    const retry = !hasClass(doubt, 'lasting') && { retryAfter: 0 };
    return { verdict: 'inconclusive', reason: doubt, at: Date.now(), absences, ...retry };
  }

  /** The same connections, with each of the probe's exchanges handed over in place of its first repeat. */
  forAudit(): Transport {
    const replies = new Map(this.exchanges.map((exchange) => [requestMeaning(exchange.request), exchange]));
    return {
      dns: this.dns,
      http: async (request, ask, stopwatch) => {
        const meaning = requestMeaning(request);
        const earlier = replies.get(meaning);
        if (!earlier) return this.transport.http(request, ask, stopwatch);
        replies.delete(meaning);
        // The look-ups behind the connection belong in the evidence too.
        await Promise.all(earlier.questions.map(ask));
        return earlier.outcome;
      },
      close: () => this.transport.close(),
    };
  }
}
