import type { FastifyInstance } from 'fastify';
import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry as Metrics } from 'prom-client';
import type { Registry } from './checks/registry.js';

/** No label takes a value that a visitor chooses, so the number of series is bounded. */
export class Monitor {
  readonly #metrics = new Metrics();
  readonly #requests = new Histogram({
    name: 'assay_request_seconds',
    help: 'Time taken to answer a request',
    labelNames: ['route', 'status'],
    buckets: [0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, 25],
    registers: [this.#metrics],
  });
  readonly checks = new Histogram({
    name: 'assay_check_seconds',
    help: 'Time taken to check a domain',
    labelNames: ['verdict'],
    buckets: [0.1, 0.5, 2.5, 10, 60, 300],
    registers: [this.#metrics],
  });
  readonly peerFailures = new Counter({
    name: 'assay_peer_failures_total',
    help: 'Mesh queries that a peer did not answer',
    labelNames: ['peer'],
    registers: [this.#metrics],
  });

  #gauge(name: string, help: string, label: string, read: () => object): void {
    const gauge: Gauge = new Gauge({
      name,
      help,
      labelNames: [label],
      registers: [this.#metrics],
      collect() {
        for (const [key, value] of Object.entries(read())) gauge.set({ [label]: key }, value);
      },
    });
  }

  /** Times and logs every request, and serves `/metrics`. */
  watch(app: FastifyInstance, registry: Registry): void {
    collectDefaultMetrics({ register: this.#metrics });
    this.#gauge('assay_checks', 'Checks that are waiting, under way or overdue', 'stage', () => {
      const { waiting, auditing, overdue } = registry.load();
      return { waiting, auditing, overdue };
    });
    this.#gauge('assay_domains', 'Domains in the index', 'state', () => registry.index.counts().domains);

    app.addHook('onResponse', (request, { statusCode: status, elapsedTime }, done) => {
      const { method, routeOptions, log } = request;
      const route = routeOptions.url ?? 'none';
      this.#requests.observe({ route, status }, elapsedTime / 1000);
      const level = method === 'GET' && status < 400 ? 'debug' : 'info';
      // The route stands for the URL, which may hold a secret that someone pasted.
      log[level]({ method, route, status, ms: Math.round(elapsedTime), visitor: request.ip }, 'request');
      done();
    });
    app.get('/metrics', { schema: { tags: ['Operation'], summary: 'Metrics, for Prometheus' } }, (_, reply) => {
      reply.type(this.#metrics.contentType);
      return this.#metrics.metrics();
    });
  }
}
