/** For each slot, so that memory stays bounded however much of a list is lame. */
const MOST_ASIDE = 10;

/** Counts the visits under way. One that only waits for a silent domain stands aside, so that another can start. */
export class Slots {
  /** The visits that hold no slot for now. */
  aside = 0;
  private taken = 0;
  private readonly returning: (() => void)[] = [];

  constructor(private readonly most: number) {}

  enter(): void {
    this.taken++;
  }

  leave(): void {
    const next = this.taken > this.most ? undefined : this.returning.shift();
    if (next) next();
    else this.taken--;
  }

  /** Gives up the caller's slot until `wait` is over. If `needsSlot` then says so, it waits for one to be free. */
  async standAside<T>(wait: Promise<T>, needsSlot: (result: T) => boolean): Promise<T> {
    if (this.aside >= MOST_ASIDE * this.most) return wait;
    this.aside++;
    this.leave();
    const result = await wait;
    this.aside--;
    if (needsSlot(result) && this.taken >= this.most)
      await new Promise<void>((resolve) => this.returning.push(resolve));
    else this.enter();
    return result;
  }
}
