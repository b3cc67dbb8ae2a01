import type { AddressInfo } from 'node:net';
import type { FastifyInstance } from 'fastify';
import { codeOf, UsageError } from '../base/errors.js';
import { LIMITS } from '../base/limits.js';
import { maskSecrets } from '../base/secrets.js';
import { formatHostPort, type HostPort } from '../net/options.js';
import { addRoutes, createApp } from './app.js';
import { Registry } from './checks/registry.js';
import { Monitor } from './metrics.js';
import { type ServeOptions, settingsFrom } from './options.js';

export interface Serving {
  /** The origin at which it listens. */
  address: string;
  /** Takes no more requests, answers those under way, and lets audits finish or leaves them queued. */
  close(): Promise<void>;
}

async function listen(app: FastifyInstance, wanted: HostPort): Promise<string> {
  await app.ready();
  await app.listen({ ...wanted, listenTextResolver: (address) => `bound to ${address}` }).catch((error) => {
    const why = codeOf(error) === 'EADDRINUSE' ? 'something else listens there' : codeOf(error);
    throw new UsageError(`cannot listen on ${formatHostPort(wanted)}: ${why}; give another --listen`);
  });
  return formatHostPort({ ...wanted, port: (app.server.address() as AddressInfo).port });
}

/** Node closes only the connections that are idle at the start, and would wait for the rest to time out. */
async function drain(app: FastifyInstance): Promise<void> {
  const sweeping = setInterval(() => app.server.closeIdleConnections(), 50);
  const deadline = setTimeout(() => app.server.closeAllConnections(), LIMITS.drainSeconds * 1000);
  await app.close();
  clearInterval(sweeping);
  clearTimeout(deadline);
}

export async function serve(options: ServeOptions): Promise<Serving> {
  const settings = settingsFrom(options);
  const app = createApp(settings);
  const monitor = new Monitor();
  const registry = await Registry.open({
    ...settings.outbound,
    onEvent(happened) {
      if (happened.event === 'notice') return app.log.warn(happened.message);
      const { event, name, ...rest } = happened;
      monitor.checks.observe({ verdict: rest.verdict }, rest.seconds);
      app.log.info({ target: maskSecrets(name), ...rest }, event);
    },
  });
  const close = (): Promise<void> => drain(app).finally(() => registry.close());
  try {
    const service = await addRoutes(app, registry, monitor, settings);
    const address = `${settings.https ? 'https' : 'http'}://${await listen(app, settings.listen)}`;
    service.origin = settings.origin ?? address;
    app.log.info({ address, url: service.origin, db: options.db }, 'listening');
    return {
      address,
      async close() {
        app.log.info('draining');
        await close();
        app.log.info('stopped');
      },
    };
  } catch (error) {
    await close();
    throw error;
  }
}
