/** Counts events, and forgets them little by little. At a steady pace it reads as many as fall within `memory`. */
export class Meter {
  private count = 0;
  private at = 0;

  /** `memory` and all times are in milliseconds. */
  constructor(private readonly memory: number) {}

  /** What it read at the last event. */
  get latest(): number {
    return this.count;
  }

  read(now: number): number {
    return this.count * Math.exp(Math.min(0, this.at - now) / this.memory);
  }

  add(now: number): void {
    this.count = this.read(now) + 1;
    this.at = Math.max(this.at, now);
  }
}
