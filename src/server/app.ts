import swagger from '@fastify/swagger';
import Fastify, { type FastifyInstance, LogController } from 'fastify';
import { messageOf, UsageError } from '../base/errors.js';
import { describeLimit, LIMITS } from '../base/limits.js';
import { TOOL } from '../base/package.js';
import type { JsonObject } from '../base/values.js';
import type { Registry } from './checks/registry.js';
import type { Monitor } from './metrics.js';
import type { Settings } from './options.js';
import { OWN } from './own.js';
import { sendRefusal } from './refusal.js';
import { a2aRoutes } from './routes/a2a.js';
import { agentRootRoutes } from './routes/agentroot.js';
import { apiRoutes } from './routes/api.js';
import { duadpRoutes } from './routes/duadp.js';
import { mcpRoutes } from './routes/mcp.js';
import { pageRoutes } from './routes/pages.js';
import { Service } from './service.js';
import { Threads } from './threads.js';
import { visitorLimits } from './visitor-limits.js';

/** The bare server, which has a log before the database is opened. */
export function createApp({ https, logLevel, trustProxy }: Settings): FastifyInstance {
  try {
    return Fastify({
      https,
      logger: { level: logLevel, formatters: { level: (level) => ({ level }) } },
      logController: new LogController({ disableRequestLogging: true }),
      trustProxy,
      bodyLimit: LIMITS.requestBytes,
      requestTimeout: LIMITS.requestSeconds * 1000,
      // Node's limit on a request's head bounds it, and the route's schema says what is too long.
      routerOptions: { maxParamLength: Number.MAX_SAFE_INTEGER },
      frameworkErrors: sendRefusal,
    });
  } catch (error) {
    if (!trustProxy) throw error;
    throw new UsageError(`--trust-proxy takes an address or a range, such as 10.0.0.0/8: ${messageOf(error)}`);
  }
}

export async function addRoutes(
  app: FastifyInstance,
  registry: Registry,
  monitor: Monitor,
  settings: Settings,
): Promise<Service> {
  const { exempt, peers, outbound } = settings;
  const limits = await visitorLimits(app, exempt);
  const threads = new Threads({ outbound, peers });
  app.addHook('onClose', () => threads.close());
  const service = new Service(registry, limits, threads, outbound);
  const description = `${OWN.description} Past ${describeLimit('visitorRequests')} comes 429, with Retry-After.`;
  await app.register(swagger, {
    openapi: { openapi: '3.1.0', info: { title: OWN.title, version: TOOL.version, description } },
  });

  app.setErrorHandler(sendRefusal);
  // Schemas of replies describe them, and are not to drop a publisher's own members.
  app.setSerializerCompiler(() => (data) => JSON.stringify(data));
  app.addHook('onRequest', (request, reply) => {
    reply.header('x-content-type-options', 'nosniff');
    // A form sends the fields that were left empty too.
    const query = request.query as JsonObject;
    for (const name in query) if (String(query[name]).trim() === '') delete query[name];
    return limits.requests(request);
  });
  monitor.watch(app, registry);

  for (const add of [apiRoutes, agentRootRoutes, mcpRoutes, a2aRoutes]) add(app, service);
  duadpRoutes(app, service, peers, monitor);
  await app.register(async (pages) => pageRoutes(pages, service));
  return service;
}
