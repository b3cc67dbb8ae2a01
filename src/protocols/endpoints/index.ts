import type { Facts } from '../../engine/facts.js';
import type { Collecting, Companion, DeclaredEndpoint } from '../kit/protocol.js';
import { NOT_SERVED } from '../kit/rules/documents.js';
import { COMMON_PREDICATES } from '../kit/rules/predicates.js';
import { A2A } from './a2a/index.js';
import { FILES } from './files.js';
import { MCP } from './mcp/index.js';
import { SKILLS } from './skills/index.js';
import type { Area } from './subjects.js';

const AREAS = [MCP, A2A, SKILLS];

/** In `lint` no request is answered, so a check fails on what the text of a URL shows, or else is skipped. */
function withGaps({ collections }: Area, facts: Facts): Facts {
  return Object.fromEntries(
    Object.keys(collections).map((name) => [name, { subjects: facts[name]?.subjects ?? [], gap: NOT_SERVED }]),
  );
}

async function collectArea(area: Area, context: Collecting, declared: DeclaredEndpoint[]): Promise<Facts> {
  const { given, run } = context;
  if (!run.optIns.includes('endpoints')) return {};
  if (given?.kind === 'endpoint') return (area.kinds.includes(given.as) && area.collectFile?.(context, given)) || {};
  const own = declared.filter(({ kind }) => area.kinds.includes(kind));
  const facts = own.length > 0 ? await area.collect(context, own) : {};
  return given ? withGaps(area, facts) : facts;
}

/** Probes what stands behind the entries of every present profile. */
export const endpoints: Companion = {
  id: 'endpoints',
  title: 'Endpoints',
  advisory: true,
  collections: Object.assign({}, ...AREAS.map(({ collections }) => collections)),
  predicates: COMMON_PREDICATES,
  files: FILES,
  collect: async (context, declared) =>
    Object.assign({}, ...(await Promise.all(AREAS.map((area) => collectArea(area, context, declared))))),
};
