import { getHeapStatistics } from 'node:v8';

const MiB = 2 ** 20;

/** As much again may be held by visits that each keep within their share, and judging needs room of its own. */
const BUDGET = getHeapStatistics().heap_size_limit / 4;

/** Visits whose documents did not fit beside the others wait in a lane for their size: 1, 4, 16 MiB and so on. */
export function memoryLane(weight: number): string {
  return `memory ${4 ** Math.max(0, Math.ceil(Math.log2(weight / MiB) / 2))}`;
}

/** The most that a visit in this lane holds, or 0 for the lane of a server. */
export function laneWeight(lane: string): number {
  return Number(/^memory (\d+)$/.exec(lane)?.[1] ?? 0) * MiB;
}

export function memoryLaneWidth(lane: string): number {
  return Math.max(1, Math.floor(BUDGET / laneWeight(lane)));
}

const HEAP_PER_BYTE = 4;
const HEAP_PER_VALUE = 200;
const COMMA = 0x2c;

/** Roughly how much heap a body takes up once it is recorded and read. Commas stand for JSON values. */
export function weightOf(body: Buffer): number {
  let values = 0;
  const isJson = /^\s*[[{]/.test(body.toString('utf8', 0, 200));
  if (isJson) for (let index = 0; index < body.length; index++) if (body[index] === COMMA) values++;
  return body.length * HEAP_PER_BYTE + values * HEAP_PER_VALUE;
}

/** Each audit keeps to its limits, but two hundred large ones at once would not fit the heap. */
export class MemoryBudget {
  private held = 0;

  constructor(private readonly concurrency: number) {}

  /** Whether a visit that holds `own` may take on `more`. One that is alone, or within its share, always may. */
  fits(own: number, more: number): boolean {
    return this.held === own || this.held + more <= BUDGET || own + more <= BUDGET / this.concurrency;
  }

  change(weight: number): void {
    this.held += weight;
  }
}
