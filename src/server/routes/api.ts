import { Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import type { FastifyInstance, FastifyReply } from 'fastify';
import { parseTarget } from '../../base/target.js';
import { described, REPLIES } from '../descriptions.js';
import { DOMAIN_INPUT, type DomainInput, REPORT_INPUT, SEARCH_INPUT, type SearchInput } from '../inputs.js';
import { Refusal } from '../refusal.js';
import { type Service, unknown } from '../service.js';

const TAG = 'Registry';

/** A report is stored compressed, and can run to many megabytes. */
function sendReport(reply: FastifyReply, gzip: Buffer): FastifyReply {
  reply.type('application/json').header('vary', 'accept-encoding');
  const takesGzip = /\bgzip\b(?!\s*;\s*q=0(?:\.0*)?\s*(?:,|$))/i.test(reply.request.headers['accept-encoding'] ?? '');
  return takesGzip
    ? reply.header('content-encoding', 'gzip').send(gzip)
    : reply.send(Readable.from(gzip).pipe(createGunzip()));
}

export function apiRoutes(app: FastifyInstance, service: Service): void {
  const { index } = service;

  app.get<{ Querystring: SearchInput }>(
    '/api/v1/search',
    described(TAG, 'Search entries, the highest proven tier first', { query: SEARCH_INPUT, reply: REPLIES.search }),
    async (request) => service.search(request.query, request),
  );

  app.get<{ Params: DomainInput }>(
    '/api/v1/domains/:domain',
    described(TAG, "A domain's standing", { params: DOMAIN_INPUT, reply: REPLIES.standing }),
    ({ params }, reply) => {
      const { name } = parseTarget(params.domain);
      const standing = index.standingJson(name);
      if (standing === undefined) throw unknown(name);
      reply.type('application/json; charset=utf-8').send(standing);
    },
  );

  app.get<{ Params: DomainInput }>(
    '/api/v1/domains/:domain/report',
    described(TAG, "A domain's latest report, with its evidence", { params: DOMAIN_INPUT, reply: REPLIES.report }),
    async ({ params }, reply) => {
      const { name, report, standing } = service.known(params.domain);
      const id = report ?? standing?.report;
      if (id === undefined) throw new Refusal(404, `this registry has no report of ${name}`);
      return sendReport(reply, await service.reportGzip(id));
    },
  );

  app.get<{ Params: { id: string } }>(
    '/api/v1/reports/:id',
    described(TAG, 'A report by its id', { params: REPORT_INPUT, reply: REPLIES.report }),
    async ({ params }, reply) => sendReport(reply, await service.reportGzip(params.id)),
  );

  app.get('/openapi.json', { schema: { hide: true } }, async () => ({
    ...app.swagger(),
    servers: [{ url: service.origin }],
  }));
}
