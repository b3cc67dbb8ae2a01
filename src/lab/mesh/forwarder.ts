import type { HttpOutcome, HttpRequest } from '../../model/exchange.js';
import { Network } from '../../net/network.js';
import type { Site } from '../site.js';

/** Gives up after `patience` seconds. */
export type Forward = (request: HttpRequest, patience: number) => Promise<HttpOutcome>;

/** Counts only time in which this process had nothing to do, so that a short patience holds on a loaded machine. */
function afterIdling(seconds: number, act: () => void): NodeJS.Timeout {
  const start = performance.eventLoopUtilization();
  return setInterval(() => performance.eventLoopUtilization(start).idle >= seconds * 1000 && act(), 50);
}

/** Lets a server in the lab call others, over sockets that lead to the lab and nowhere else. */
export function forwarderFor(site: Site): Forward {
  let open: (() => Network) | undefined;
  let network: Network | undefined;
  site.onListening(({ options }) => {
    open = () => {
      const own = (site.options.connectTo ?? []) as string[];
      return new Network({ ...options, connectTo: [...own, ...options.connectTo] });
    };
  });
  site.onClose(() => network?.close());
  return async (request, patience) => {
    network ??= open?.();
    if (!network) throw new Error('the lab is not listening yet');
    const transport = network.open();
    const timer = afterIdling(patience, () => transport.close());
    try {
      return await transport.http({ ...request, timeout: 600 }, transport.dns);
    } finally {
      clearInterval(timer);
      await transport.close();
    }
  };
}
