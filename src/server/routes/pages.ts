import { STATUS_CODES } from 'node:http';
import formbody from '@fastify/formbody';
import helmet from '@fastify/helmet';
import type { FastifyInstance, FastifyReply, FastifyRequest, RouteShorthandOptions } from 'fastify';
import { z } from 'zod';
import { hostOf, parseUrl } from '../../base/names.js';
import { parseTarget } from '../../base/target.js';
import { textAt } from '../../base/values.js';
import { html } from '../../render/html/markup.js';
import { described } from '../descriptions.js';
import { DOMAIN_INPUT, type DomainInput, REPORT_INPUT, SEARCH_INPUT, type SearchInput } from '../inputs.js';
import { aboutReport, progressPage, reportlessPage, reportPage, unknownPage } from '../pages/domain.js';
import { frontPage } from '../pages/front.js';
import { answerCard, checkForm, type Page, registryPage, STYLES_PATH } from '../pages/layout.js';
import { statusPicture } from '../pages/picture.js';
import { searchPage } from '../pages/search.js';
import { REGISTRY_STYLESHEET } from '../pages/styles.js';
import { verifyPage } from '../pages/verify.js';
import { Refusal, refusalFor, refuse, sendRefusal } from '../refusal.js';
import { type Known, pageOf, type Service } from '../service.js';

const [NONE, SELF] = [["'none'"], ["'self'"]];
const POLICY = {
  defaultSrc: NONE,
  styleSrc: SELF,
  imgSrc: [...SELF, 'data:'],
  formAction: SELF,
  baseUri: NONE,
  frameAncestors: NONE,
};

/** Following these would have a crawler start verifications, or walk every search. */
const ROBOTS = 'User-agent: *\nDisallow: /search?\nDisallow: /verify?\n';

const RELOAD_SECONDS = 2;
const VERIFY_INPUT = z.object({ url: z.string().max(2000).optional() });

function page(shapes?: Parameters<typeof described>[2]): RouteShorthandOptions {
  const { schema, ...rest } = described('', '', shapes);
  return { ...rest, schema: { ...schema, hide: true } };
}

function show(reply: FastifyReply, content: Page): FastifyReply {
  return reply.type('text/html; charset=utf-8').header('cache-control', 'no-cache').send(registryPage(content));
}

/** A browser gets a page, and anything else JSON. */
function showRefusal(error: unknown, request: FastifyRequest, reply: FastifyReply): void {
  if (!request.headers.accept?.includes('text/html') || request.url.startsWith('/api/')) {
    sendRefusal(error, request, reply);
    return;
  }
  const refusal = refusalFor(error, request);
  const title = STATUS_CODES[refusal.statusCode] ?? 'Refused';
  const typed = textAt(request.body, 'domain');
  const latest =
    typed && refusal.statusCode === 429 && html`<p><a href="${pageOf(typed.trim())}">See its latest result</a>.</p>`;
  const next = html`<div class="padded">${latest}${typed === undefined ? html`<a href="/">Go to the front page</a>` : checkForm(typed)}</div>`;
  const main = [html`<h1>That did not work</h1>`, answerCard('warn', title, refusal.message, next)];
  show(refuse(reply, refusal), { title, main });
}

export async function pageRoutes(app: FastifyInstance, service: Service): Promise<void> {
  await app.register(formbody);
  await app.register(helmet, {
    contentSecurityPolicy: { useDefaults: false, directives: POLICY },
    // Other hosts under the operator's domain are not ours to decide for.
    strictTransportSecurity: { includeSubDomains: false },
  });
  app.setErrorHandler(showRefusal);
  app.setNotFoundHandler(() => {
    throw new Refusal(404, 'there is no such route; /openapi.json lists those of the API');
  });

  const report = async (id: string, known?: Known): Promise<Page> => {
    const extra = html`${aboutReport(service, id, known)}`.toString();
    return reportPage(await service.threads.run('article', { gzip: await service.reportGzip(id), extra }), known);
  };

  app.get('/', page(), async (_, reply) => show(reply, frontPage(service)));
  app.get('/robots.txt', page(), async () => ROBOTS);
  app.get(STYLES_PATH, page(), async (_, reply) =>
    reply.type('text/css').header('cache-control', 'public, max-age=31536000, immutable').send(REGISTRY_STYLESHEET),
  );

  app.get<{ Querystring: SearchInput }>('/search', page({ query: SEARCH_INPUT }), async (request, reply) =>
    show(reply, searchPage(request.query, await service.search(request.query, request))),
  );

  app.post<{ Body: DomainInput }>('/check', page({ body: DOMAIN_INPUT }), async (request, reply) => {
    const { name } = await service.submit(request.body.domain, request);
    return reply.redirect(pageOf(name), 303);
  });

  app.get<{ Params: DomainInput }>('/domain/:domain', page({ params: DOMAIN_INPUT }), async ({ params }, reply) => {
    const known = service.known(params.domain);
    const { name, progress, standing, latest } = known;
    if (progress) return show(reply.header('refresh', RELOAD_SECONDS), progressPage(known, progress));
    if (!standing && !latest) return show(reply.code(404), unknownPage(name));
    return show(reply, known.report ? await report(known.report, known) : reportlessPage(service, known));
  });

  app.get<{ Params: { id: string } }>('/report/:id', page({ params: REPORT_INPUT }), async ({ params }, reply) =>
    show(reply, await report(params.id)),
  );

  app.get<{ Params: DomainInput }>(
    '/domain/:domain/status.svg',
    {
      ...described('Registry', "A picture of a domain's standing, for a README", { params: DOMAIN_INPUT }),
      helmet: { crossOriginResourcePolicy: { policy: 'cross-origin' } },
    },
    async ({ params }, reply) => {
      const picture = statusPicture(service.index.standing(parseTarget(params.domain).name));
      return reply.type('image/svg+xml').header('cache-control', 'max-age=300').send(picture);
    },
  );

  app.get<{ Querystring: { url?: string } }>('/verify', page({ query: VERIFY_INPUT }), async (request, reply) => {
    const url = request.query.url?.trim();
    if (!url) return show(reply, verifyPage());
    const place = parseUrl(url);
    if (place && service.optOuts.covers(hostOf(place))) throw new Refusal(403, `${place.hostname} has opted out`);
    await service.limits.checks(request);
    return show(reply, verifyPage(url, await service.threads.run('badge', url)));
  });
}
