import { textsAt } from '../../base/values.js';
import type { HttpOutcome, HttpRequest } from '../../model/exchange.js';
import { Network } from '../../net/network.js';
import type { LabOptions } from '../lab.js';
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
  let options: LabOptions | undefined;
  let network: Network | undefined;
  site.onListening((lab) => {
    options = lab.options;
  });
  site.onClose(() => network?.close());
  return async (request, patience) => {
    if (!options) throw new Error('the lab is not listening yet');
    network ??= new Network({ ...options, connectTo: [...textsAt(site.options, 'connectTo'), ...options.connectTo] });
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
