import { isUtf8 } from 'node:buffer';
import { randomBytes } from 'node:crypto';
import { compareText, remember, sha256 } from '../../base/values.js';
import type { CanaryIo, Sighting } from '../../model/canary.js';
import {
  type DnsExchange,
  deriveNonce,
  type Evidence,
  type Handling,
  type HttpExchange,
  type Io,
  occurrenceCounter,
  questionId,
  type RecordedResponse,
  requestId,
  requestMeaning,
} from '../../model/evidence.js';
import type {
  DnsOutcome,
  DnsQuestion,
  HttpOutcome,
  HttpRequest,
  HttpResponse,
  Transport,
} from '../../model/exchange.js';
import { isBotChallenge } from '../../net/challenge.js';

function recordResponse({ body, ...head }: HttpResponse): RecordedResponse {
  const encoding = isUtf8(body) ? 'utf8' : 'base64';
  return { ...head, body: body.toString(encoding), encoding };
}

/** The live `Io`: it passes each exchange to the network and keeps it. */
export class Recorder implements Io {
  readonly observedAt = Math.floor(Date.now() / 1000) * 1000;
  private readonly seed = randomBytes(32).toString('hex');
  private readonly answers = new Map<string, Promise<DnsOutcome>>();
  private readonly occurrenceOf = occurrenceCounter();
  private readonly questions: DnsExchange[] = [];
  private readonly requests: HttpExchange[] = [];
  private readonly certificates = new Map<string, string>();

  constructor(
    private readonly transport: Transport,
    readonly canary?: CanaryIo & { sightings(): Sighting[] },
  ) {}

  nonce(label: string): string {
    return deriveNonce(this.seed, label);
  }

  readonly dns = (question: DnsQuestion): Promise<DnsOutcome> =>
    remember(this.answers, `${question.type} ${question.name}`, async () => {
      const outcome = await this.transport.dns(question);
      this.questions.push({ id: questionId(question), question, ...outcome, wire: outcome.wire?.toString('base64') });
      return outcome;
    });

  async http(request: HttpRequest, { stopwatch, summarise }: Handling = {}): Promise<HttpOutcome & { id: string }> {
    const occurrence = this.occurrenceOf(request);
    const id = requestId(request, occurrence);
    const outcome = await this.transport.http(request, this.dns, stopwatch);
    const { response } = outcome;
    if (summarise && response?.status === 200 && !response.oversized && !isBotChallenge(response)) {
      const summary = Buffer.from(JSON.stringify(await summarise(response.body)));
      outcome.response = { ...response, body: summary, summaryOf: sha256(response.body) };
    }
    this.requests.push({
      id,
      request,
      occurrence,
      ...outcome,
      certificates: outcome.certificates?.map((der) => this.intern(der)),
      response: outcome.response && recordResponse(outcome.response),
    });
    return { ...outcome, id };
  }

  private intern(der: Buffer): string {
    const digest = sha256(der);
    remember(this.certificates, digest, () => der.toString('base64'));
    return digest;
  }

  evidence(): Evidence {
    const asked = ({ question }: DnsExchange): string => `${question.name} ${question.type}`;
    return {
      seed: this.seed,
      dns: this.questions.toSorted((a, b) => compareText(asked(a), asked(b))),
      http: this.requests.toSorted(
        (a, b) => compareText(requestMeaning(a.request), requestMeaning(b.request)) || a.occurrence - b.occurrence,
      ),
      certificates: Object.fromEntries([...this.certificates].sort(([a], [b]) => compareText(a, b))),
      ...(this.canary && { canary: this.canary.sightings() }),
    };
  }
}
