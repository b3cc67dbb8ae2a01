import { member, textAt } from '../../base/values.js';
import { fault } from '../../model/problems.js';
import type { Mesh } from '../kit/mesh.js';
import { askFirst } from './probe/ask.js';
import { MESH_PATH, queryFor } from './query.js';
import { signOfAbsence } from './rules/mesh.js';

/** A query has to name some. These are the whitepaper's. */
const USUAL_PROTOCOLS = ['mcp', 'a2a'];

export const mesh: Mesh = {
  path: MESH_PATH,
  async ask(url, { capability, trustMinimum, protocols, maxResults, headers }, observer) {
    const query = queryFor(capability, {
      trust_minimum: trustMinimum,
      protocols: protocols.length > 0 ? protocols : USUAL_PROTOCOLS,
      max_results: maxResults,
      federate: true,
    });
    const options = { headers: { ...headers, 'content-type': 'application/json' } };
    const { fetched, results } = await askFirst(observer, url, query, options);
    // A static host may answer any request with the document itself.
    if (signOfAbsence({ fetched }) || member(fetched.document?.value, 'uadp_version') !== undefined) return {};
    if (!results) return { problem: fetched.problem ?? fault('missing', 'the reply has no list of agents') };
    return {
      leads: results.flatMap((result) => {
        const identity = textAt(result, 'did') ?? textAt(result, 'name');
        return identity === undefined ? [] : { identity, endpoint: textAt(result, 'endpoint') };
      }),
    };
  },
};
