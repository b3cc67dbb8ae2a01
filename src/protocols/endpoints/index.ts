import type { Facts } from '../../engine/facts.js';
import { notAttempted } from '../../observe/problems.js';
import { COMMON_PREDICATES } from '../common/predicates.js';
import type { Collecting, Companion, DeclaredEndpoint } from '../protocol.js';
import { A2A } from './a2a/index.js';
import { MCP } from './mcp/index.js';
import { SKILLS } from './skills/index.js';
import type { Area } from './subjects.js';

const AREAS = [MCP, A2A, SKILLS];

const OFFLINE = notAttempted('offline', 'endpoints are not probed from a local file; `assay check` probes them');

async function collectArea(area: Area, context: Collecting, declared: DeclaredEndpoint[]): Promise<Facts> {
  const own = declared.filter(({ kind }) => area.kinds.includes(kind));
  if (own.length === 0 || !context.run.optIns.includes('endpoints')) return {};
  if (!context.given) return area.collect(context, own);
  return Object.fromEntries(Object.keys(area.collections).map((name) => [name, { subjects: [], gap: OFFLINE }]));
}

/** Probes what stands behind the entries of every present profile. */
export const endpoints: Companion = {
  id: 'endpoints',
  title: 'Endpoints',
  collections: Object.assign({}, ...AREAS.map(({ collections }) => collections)),
  predicates: Object.assign({}, COMMON_PREDICATES, ...AREAS.map(({ predicates }) => predicates)),
  collect: async (context, declared) =>
    Object.assign({}, ...(await Promise.all(AREAS.map((area) => collectArea(area, context, declared))))),
};
