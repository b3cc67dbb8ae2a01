import type { AskDns, HttpOutcome } from '../../model/exchange.js';
import type { OpenChannel } from '../../net/audit-transport.js';
import { HttpChannel } from '../../net/http-channel.js';
import type { Network } from '../../net/network.js';
import { type SharedPoliteness, VisitPoliteness } from '../politeness/politeness.js';

/** By a wrong clock no certificate is in date, and no server could say what the time is. */
const openChannel: OpenChannel = (origin, settings, admit) =>
  new HttpChannel(origin, { ...settings, ignoresDates: true }, admit);

/** Asks for the one file that no robots.txt can forbid, with no `--header`. Only the head of the reply counts. */
export async function sendControl(
  origin: string,
  network: Network,
  shared: SharedPoliteness,
  dns: AskDns,
  closed: AbortSignal,
): Promise<HttpOutcome> {
  closed.throwIfAborted();
  // With a lane of its own, it never gives way.
  const politeness = new VisitPoliteness(shared, { lane: 'control' });
  const transport = network.open(undefined, { politeness, dns, channelFor: () => openChannel });
  closed.addEventListener('abort', transport.close);
  try {
    const request = { method: 'GET', url: `${origin}/robots.txt`, maxBytes: 1024 } as const;
    return await politeness.inTurn(request, (next) => transport.http(next, dns));
  } finally {
    closed.removeEventListener('abort', transport.close);
    politeness.end();
    await transport.close();
  }
}
