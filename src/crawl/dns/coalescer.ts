/** In milliseconds. */
const SHORTEST_TURN = 2;

/** With fewer under way, a wait could leave the resolver with nothing to do. */
const FEWEST_QUESTIONS = 64;

const NEVER_CHANGES = new Int32Array(new SharedArrayBuffer(4));

/**
 * Lets replies gather. A resolver sends them one by one, and waking for each costs more than handling it. A socket
 * cannot be paused, so the thread itself sleeps, and only for what is left of a turn that had little to do.
 */
export class Coalescer {
  private questions = 0;
  private turnBegan = 0;
  private isDue = false;

  begin(): void {
    this.questions++;
  }

  end(): void {
    if (--this.questions < FEWEST_QUESTIONS || this.isDue) return;
    this.isDue = true;
    setImmediate(this.rest);
  }

  private readonly rest = (): void => {
    const left = this.turnBegan + SHORTEST_TURN - performance.now();
    if (left > 0) Atomics.wait(NEVER_CHANGES, 0, 0, left);
    this.turnBegan = performance.now();
    this.isDue = false;
  };
}
