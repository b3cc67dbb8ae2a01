import type { FastifyInstance, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { LIMITS } from '../../base/limits.js';
import { quote } from '../../base/secrets.js';
import { parseTarget } from '../../base/target.js';
import { formatTime } from '../../base/time.js';
import { type JsonObject, plural } from '../../base/values.js';
import type { State } from '../../model/report.js';
import { agentroot } from '../../protocols/agentroot/index.js';
import { WELL_KNOWN } from '../../protocols/agentroot/read/announcement.js';
import {
  countsByStatus,
  manifestRow,
  paging,
  recordRow,
  skillRows,
} from '../../protocols/agentroot/registry-replies.js';
import { described } from '../descriptions.js';
import { DOMAIN_INPUT, type DomainInput, pageSize, word, words } from '../inputs.js';
import { OWN, OWN_PATHS } from '../own.js';
import { Refusal } from '../refusal.js';
import type { Service } from '../service.js';
import { TOOLS } from '../tools.js';
import { listingOf, manifestOf, publisherReader, SUBMISSION, submit } from './agentroot-publishers.js';

const TAG = "AgentRoot's API";
const profile = agentroot.id;

const FIND = z.object({ q: words.optional(), type: word.optional(), limit: pageSize });
const RECORDS = FIND.extend({ page: z.int().min(1).max(1_000_000).default(1) });
const MANIFESTS = RECORDS.extend({
  q: word.optional().describe('Part of the domain'),
  ...{ domain: word.optional(), tld: word.optional(), capability: word.optional(), protocol: word.optional() },
  ...{ has_payment: z.boolean().optional(), recent: z.boolean().optional() },
});
const RECORD = DOMAIN_INPUT.extend({ id: z.string().max(2000) });

/** Nobody curates this registry, so its collections are of the publishers that have each type of record. */
const COLLECTIONS = { mcp: 'MCP servers', agent: 'Agents', a2a: 'A2A endpoints', skill: 'Skills', payment: 'Payments' };

function ownRecords(origin: string): JsonObject {
  const { title: name, description, capabilities } = OWN;
  const tools = TOOLS.map((tool) => ({ name: tool.name, description: tool.description }));
  const shared = { name, description, auth: 'none', docs: `${origin}/` };
  return {
    domain: new URL(origin).hostname,
    records: [
      {
        type: 'mcp',
        id: 'registry-mcp',
        ...shared,
        endpoint: origin + OWN_PATHS.mcp,
        transport: 'streamable-http',
        tools,
      },
      { type: 'a2a', id: 'registry-a2a', ...shared, endpoint: origin + OWN_PATHS.a2a, capabilities },
    ],
  };
}

export function agentRootRoutes(app: FastifyInstance, service: Service): void {
  const { index } = service;
  /** A path with a parameter takes its input from there, and any other from its query. */
  const get = <Shape extends z.ZodObject>(
    path: string,
    summary: string,
    shape: Shape,
    answer: (input: z.output<Shape>, visitor: FastifyRequest) => JsonObject | Promise<JsonObject>,
  ): void => {
    const part = path.includes(':') ? 'params' : 'query';
    app.get(path, described(TAG, summary, { [part]: shape }), async (request) =>
      answer(request[part] as z.output<Shape>, request),
    );
  };
  /** For what is read on this thread. Its time counts as a search's does, since a large publisher is slow to read. */
  const getHere = <Shape extends z.ZodObject>(
    path: string,
    summary: string,
    shape: Shape,
    read: (input: z.output<Shape>) => JsonObject,
  ): void =>
    get(path, summary, shape, async (input, visitor) => {
      const { body } = await service.limits.searching(visitor, async () => {
        const start = performance.now();
        return { body: read(input), milliseconds: performance.now() - start };
      });
      return body;
    });
  const find = ({ q, type, limit, page = 1 }: z.output<typeof FIND> & { page?: number }, visitor: FastifyRequest) =>
    service.find('entries', { profile, text: q, type, page, limit }, visitor);
  const publisher = publisherReader(service);
  const found = <T>(value: T | undefined, what: string): T => {
    if (value === undefined) throw new Refusal(404, `there is no ${what}`);
    return value;
  };

  app.get(WELL_KNOWN, described('Own entries', 'Its AgentRoot records'), async () => ownRecords(service.origin));

  app.get('/api/health', described(TAG, 'Whether it is up, and can read its database'), async (_, reply) => {
    const ts = formatTime(Date.now());
    if (index.isReadable()) return { status: 'ok', db: 'connected', ts };
    reply.code(503);
    return { status: 'error', db: 'disconnected', ts };
  });

  app.post<{ Body: z.output<typeof SUBMISSION> }>(
    '/api/submit',
    described(TAG, 'Audit a domain, and list it. 202 means that the audit is still under way', { body: SUBMISSION }),
    async (request, reply) => {
      const answer = await submit(service, request, request.body);
      return reply.code(answer.checking ? 202 : 200).send(answer);
    },
  );

  get('/api/records', 'Search records', RECORDS, async (query, visitor) => {
    const { rows, total } = await find(query, visitor);
    return { records: rows.map(recordRow), ...paging(total, query) };
  });

  get('/api/search', 'Search records, in the shape of a ranked search', FIND, async (query, visitor) => {
    const { rows, total } = await find(query, visitor);
    const results = rows.map((row, rank) => ({
      ...recordRow(row),
      manifest_url: listingOf(service, row.domain)?.document,
      ...{ rrf_score: 1 / (61 + rank), bm25_rank: rank + 1, vector_rank: null },
    }));
    return { query: query.q ?? '', type_filter: query.type ?? null, total, degraded: false, results };
  });

  get('/api/find-skills', 'Search skills', FIND.omit({ type: true }), async (query, visitor) => ({
    skills: (await find({ ...query, type: 'skill' }, visitor)).rows.flatMap(skillRows),
  }));

  get('/api/discover', 'Search agents and skills', FIND.omit({ type: true }), async (query, visitor) => {
    const agents = await find({ ...query, type: 'agent' }, visitor);
    const skills = await find({ ...query, type: 'skill' }, visitor);
    const total = agents.total + skills.total;
    return { agents: agents.rows.map(recordRow), skills: skills.rows.flatMap(skillRows), total };
  });

  get(
    '/api/manifests',
    'List publishers',
    MANIFESTS,
    async ({ q, type, has_payment, domain, tld, ...rest }, visitor) => {
      const { page, limit, capability, protocol, recent } = rest;
      const filters = { text: q, type: type ?? (has_payment ? 'payment' : undefined), capability, protocol, recent };
      const under = domain ?? tld?.replace(/^\./, '');
      const { rows, total } = await service.find('listings', { profile, ...filters, under, page, limit }, visitor);
      return { manifests: rows.map(manifestRow), ...paging(total, rest) };
    },
  );

  app.get<{ Params: DomainInput }>(
    '/api/manifests/:domain',
    described(TAG, "A publisher's status and records", { params: DOMAIN_INPUT }),
    async ({ params }, reply) => reply.type('application/json').send(publisher(params.domain).reply),
  );

  getHere('/api/zones/:domain/records/:id', 'One record', RECORD, ({ domain, id }) => ({
    record: recordRow(
      found(
        index.entries({ profile, domain: parseTarget(domain).host, name: id, page: 1, limit: 1 }).rows[0],
        `record ${quote(id)} at ${domain}`,
      ),
    ),
  }));

  getHere('/api/skills/:domain', "A publisher's skills", DOMAIN_INPUT, ({ domain }) => ({
    skill: { ...manifestRow(manifestOf(service, domain)), skills: publisher(domain).skills },
  }));

  getHere('/api/skills/:domain/item/:id', 'One skill', RECORD, ({ domain, id }) => ({
    skill: found(
      publisher(domain).skills.find(({ skill_id }) => skill_id === id),
      `skill ${quote(id)} at ${domain}`,
    ),
  }));

  const collection = async (slug: string, name: string, limit: number, visitor: FastifyRequest) => {
    const { rows, total } = await service.find('listings', { profile, type: slug, page: 1, limit }, visitor);
    const items = rows.map((row) => ({ note: plural(row.counts[slug] ?? 0, 'record'), manifest: manifestRow(row) }));
    return { about: { slug, name, description: `Publishers with a record of type ${slug}`, item_count: total }, items };
  };

  get('/api/collections', 'One collection for each type of record', z.object({}), async (_, visitor) => {
    const all = Object.entries(COLLECTIONS).map(([slug, name]) => collection(slug, name, 1, visitor));
    return { items: (await Promise.all(all)).map(({ about }) => about) };
  });

  get(
    '/api/collections/:slug',
    'The first publishers in a collection',
    z.object({ slug: word }),
    async ({ slug }, visitor) => {
      const [, name] = found(
        Object.entries(COLLECTIONS).find(([key]) => key === slug),
        `collection ${quote(slug)}`,
      );
      const { about, items } = await collection(slug, name, LIMITS.pageResults, visitor);
      return { ...about, items };
    },
  );

  getHere('/api/stats', 'How many domains and records there are', z.object({}), () => {
    const { domains, entries, byTld } = index.counts();
    const records = entries.filter((row) => row.profile === profile);
    return {
      domains: countsByStatus(Object.entries(domains).map(([state, count]) => ({ state: state as State, count }))),
      agents: countsByStatus(records.filter(({ type }) => type !== 'skill')),
      skills: countsByStatus(records.filter(({ type }) => type === 'skill')),
      byTld,
    };
  });
}
