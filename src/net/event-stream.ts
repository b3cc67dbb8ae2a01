import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { isObject, jsonIn, member } from '../base/values.js';
import type { EventMatch } from '../model/exchange.js';

export interface ServerEvent {
  /** `message` when the server names none. */
  type: string;
  data: string;
}

const LINE_FEED = 0x0a;

/** Returns a function that takes the next bytes of a `text/event-stream` and gives the events that they complete. */
function eventReader(): (bytes: Buffer) => ServerEvent[] {
  const decoder = new TextDecoder();
  const parsed: EventSourceMessage[] = [];
  const parser = createParser({ onEvent: (event) => parsed.push(event) });
  return (bytes) => {
    parser.feed(decoder.decode(bytes, { stream: true }));
    return parsed.splice(0).map(({ event, data }) => ({ type: event ?? 'message', data }));
  };
}

export function eventsIn(body: Buffer): ServerEvent[] {
  return eventReader()(body);
}

export function matchesEvent(event: ServerEvent, { type, has = {}, lacks = [] }: EventMatch): boolean {
  if (type !== undefined && event.type !== type) return false;
  const wanted = Object.entries(has);
  if (wanted.length + lacks.length === 0) return true;
  const data = jsonIn(event.data);
  return (
    isObject(data) &&
    wanted.every(([name, value]) => member(data, name) === value) &&
    lacks.every((name) => member(data, name) === undefined)
  );
}

/** Cuts a live stream at the ends of events, so that the pieces do not depend on how its bytes were packed. */
export class EventStream {
  private readonly read = eventReader();
  private unread: Buffer = Buffer.alloc(0);

  constructor(private readonly chunks: AsyncIterator<Buffer>) {}

  /** The bytes from the previous cut to the end of the first matching event, or to the end of the stream. */
  async readUntil(match: EventMatch): Promise<Buffer> {
    const taken: Buffer[] = [];
    for (;;) {
      if (this.unread.length === 0) {
        const { done, value } = await this.chunks.next();
        if (done) break;
        this.unread = value;
      }
      const chunk = this.unread;
      const end = this.endOfMatch(chunk, match);
      taken.push(chunk.subarray(0, end));
      this.unread = chunk.subarray(end ?? chunk.length);
      if (end !== undefined) break;
    }
    return Buffer.concat(taken);
  }

  private endOfMatch(chunk: Buffer, match: EventMatch): number | undefined {
    for (let start = 0; start < chunk.length; ) {
      const end = chunk.indexOf(LINE_FEED, start) + 1 || chunk.length;
      if (this.read(chunk.subarray(start, end)).some((event) => matchesEvent(event, match))) return end;
      start = end;
    }
    return undefined;
  }
}
