import type { Facts } from '../../engine/facts.js';
import type { Collecting, Companion, DeclaredEndpoint } from '../kit/protocol.js';
import { COMMON_PREDICATES } from '../kit/rules/predicates.js';
import { A2A } from './a2a/index.js';
import { MCP } from './mcp/index.js';
import { SKILLS } from './skills/index.js';
import type { Area } from './subjects.js';

const AREAS = [MCP, A2A, SKILLS];

async function collectArea(area: Area, context: Collecting, declared: DeclaredEndpoint[]): Promise<Facts> {
  const own = declared.filter(({ kind }) => area.kinds.includes(kind));
  const isWanted = own.length > 0 && !context.given && context.run.optIns.includes('endpoints');
  return isWanted ? area.collect(context, own) : {};
}

/** Probes what stands behind the entries of every present profile. */
export const endpoints: Companion = {
  id: 'endpoints',
  title: 'Endpoints',
  advisory: true,
  collections: Object.assign({}, ...AREAS.map(({ collections }) => collections)),
  predicates: COMMON_PREDICATES,
  collect: async (context, declared) =>
    Object.assign({}, ...(await Promise.all(AREAS.map((area) => collectArea(area, context, declared))))),
};
