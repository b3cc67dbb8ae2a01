import type { IncomingHttpHeaders } from 'node:http';

export type Received =
  | { protocol: 'dns'; transport: 'udp' | 'tcp'; name: string; type: string }
  | { protocol: 'tls'; host: string }
  | { protocol: 'https'; host: string; method: string; url: string; headers: IncomingHttpHeaders; body: string };

/** `at` is in milliseconds since 1970, from a clock that never steps back. */
export type LoggedRequest = Received & { at: number };

export type Log = (received: Received) => void;

/** Appends to `requests`, keeping the latest `limit` entries. */
export function logInto(requests: LoggedRequest[], limit: number): Log {
  return (received) => {
    requests.push({ ...received, at: performance.timeOrigin + performance.now() });
    if (requests.length > limit) requests.shift();
  };
}
