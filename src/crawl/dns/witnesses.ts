/** In milliseconds: what counts as right behind a question, and as near it. */
const RIGHT_BEHIND = 1;
const NEAR = 500;

export interface Sent {
  at: number;
  /** Whether the question right behind it was answered. */
  isWitnessed: boolean;
  /** The question that it is right behind, until it has a reply itself. */
  ahead?: Sent;
}

/**
 * What other questions say about one that had no reply. A resolver that is nearly full drops the end of a burst, and
 * still answers a control that comes alone.
 */
export class Witnesses {
  private last?: Sent;
  /** The stretches of `NEAR` in which a live domain's question was sent, and had no reply. */
  private readonly losses = new Set<number>();

  /** Losses are kept for `memory` milliseconds. */
  constructor(private readonly memory: number) {}

  noteSent(): Sent {
    const at = performance.now();
    const { last } = this;
    this.last = { at, isWitnessed: false, ahead: last && at - last.at < RIGHT_BEHIND ? last : undefined };
    return this.last;
  }

  noteEnd(sent: Sent, isAnswered: boolean): void {
    if (sent.ahead) sent.ahead.isWitnessed = isAnswered;
    sent.ahead = undefined;
  }

  noteLoss({ at }: Sent): void {
    this.losses.add(Math.floor(at / NEAR));
    for (const stretch of this.losses) if (stretch * NEAR < at - this.memory) this.losses.delete(stretch);
  }

  sawLossNear({ at }: Sent): boolean {
    return [-0.5, 0.5].some((offset) => this.losses.has(Math.floor(at / NEAR + offset)));
  }
}
