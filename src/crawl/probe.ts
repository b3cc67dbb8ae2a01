import type { Target } from '../base/target.js';
import { remember } from '../base/values.js';
import { type Io, requestMeaning } from '../model/evidence.js';
import type { AskDns, DnsOutcome, DnsQuestion, HttpOutcome, Transport } from '../model/exchange.js';
import { hasClass, isUnreachable } from '../model/reasons.js';
import { Observer } from '../observe/observer.js';
import { PROTOCOLS } from '../protocols/index.js';
import { type Detecting, detect, type Presence, wellKnownPlaces } from '../protocols/kit/presence.js';
import type { Protocol } from '../protocols/kit/protocol.js';
import type { Job, ProfileLink, Visited } from '../store/model.js';
import { outcomeAmong, type Swept } from './dns/sweep.js';
import type { OptOuts } from './politeness/opt-outs.js';

const WELL_KNOWN = wellKnownPlaces(PROTOCOLS);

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
  private readonly replies = new Map<string, { outcome: HttpOutcome; questions: DnsQuestion[] }>();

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

  private readonly http: Io['http'] = async (request, handling) => {
    const questions: DnsQuestion[] = [];
    const ask: AskDns = (question) => {
      questions.push(question);
      return this.dns(question);
    };
    const outcome = await this.transport.http(request, ask, handling?.stopwatch);
    this.replies.set(requestMeaning(request), { outcome, questions });
    return { ...outcome, id: '' };
  };

  /** The target's result, or undefined when it publishes something and needs a full audit. */
  async run(
    target: Target,
    { among, named }: Detecting,
    { dnsOnly }: Pick<Job, 'dnsOnly'>,
  ): Promise<Visited | undefined> {
    const io = { observedAt: Date.now(), nonce: String, dns: this.dns, http: this.http };
    const observer = new Observer(io, [], WELL_KNOWN);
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
    return {
      dns: this.dns,
      http: async (request, ask, stopwatch) => {
        const meaning = requestMeaning(request);
        const earlier = this.replies.get(meaning);
        if (!earlier) return this.transport.http(request, ask, stopwatch);
        this.replies.delete(meaning);
        // The look-ups behind the connection belong in the evidence too.
        await Promise.all(earlier.questions.map(ask));
        return earlier.outcome;
      },
      close: () => this.transport.close(),
    };
  }
}
