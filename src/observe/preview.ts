import { isAtOrUnder } from '../base/names.js';
import { type Io, questionId } from '../model/evidence.js';
import { PREVIEW, type Preview, unshown } from '../model/preview.js';
import { type Problem, problemOf } from '../model/problems.js';
import type { Lookup } from '../net/lookup.js';

/** Notes the exchanges of a preview that show nothing: DNS that was assumed, and requests that the source cannot answer. */
export class PreviewWatch {
  readonly io: Io;
  private readonly causes = new Map<string, Problem>();

  constructor(
    io: Io,
    { dns }: Preview,
    private readonly domain: string,
  ) {
    this.io = {
      observedAt: io.observedAt,
      canary: io.canary,
      nonce: (label) => io.nonce(label),
      dns: (question) => {
        const isAssumed = dns === 'assumed' && isAtOrUnder(question.name, domain);
        if (isAssumed) this.causes.set(questionId(question), unshown('dns'));
        return io.dns(question);
      },
      http: async (request, handling) => {
        const outcome = await io.http(request, handling);
        if (outcome.failure?.code === PREVIEW) this.causes.set(outcome.id, problemOf(outcome.failure));
        return outcome;
      },
    };
  }

  /** Whether the preview gave a part of the answer. */
  gave({ steps }: Lookup): boolean {
    return steps.some(({ name }) => isAtOrUnder(name, this.domain));
  }

  /** Why a subject cannot be judged, when it rests on such exchanges alone. */
  readonly unshown = (evidence: string[]): Problem | undefined =>
    evidence.every((id) => this.causes.has(id)) ? this.causes.get(evidence[0] ?? '') : undefined;
}
