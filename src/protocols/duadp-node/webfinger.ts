import { quote } from '../../base/secrets.js';
import { distinct, textAt } from '../../base/values.js';
import type { Facts, Subject } from '../../engine/facts.js';
import { fault, type Problem } from '../../model/problems.js';
import type { Fetched } from '../../observe/fetch.js';
import { contentOf } from '../kit/documents.js';
import type { Collecting } from '../kit/protocol.js';
import { UNKNOWN_NAME } from './items.js';
import type { Resource } from './lists.js';
import type { DuadpNode } from './manifest.js';
import { isStatus, probeSubject, problemIn, replySubject, statusProblem, withQuery } from './replies.js';
import { askInTurn, sampleOf } from './sample.js';

const PATH = '/.well-known/webfinger';
const JRD = 'application/jrd+json';

function answerProblem(fetched: Fetched, gaid: string): Problem | undefined {
  if (isStatus(fetched, 404)) return fault('not-found', `WebFinger answers 404 for ${quote(gaid)}, which is listed`);
  const subject = textAt(fetched.document?.value, 'subject');
  const details = { found: quote(subject), expected: quote(gaid) };
  const other = subject === gaid ? undefined : fault('other-subject', 'the answer is about something else', details);
  return problemIn(fetched) ?? other;
}

/** WebFinger is at the root of the node's host or, for a node that TXT places elsewhere, at that of the domain. */
async function serviceFor(gaid: string, node: DuadpNode, { observer, target }: Collecting): Promise<string> {
  const roots = target.url ? node.manifestUrls : [...node.manifestUrls, `https://${target.host}`];
  const places = distinct(roots.flatMap((at) => URL.parse(PATH, at)?.href ?? []));
  for (const place of places) {
    if ((await observer.fetchJson(withQuery(place, { resource: gaid }))).document) return place;
  }
  return places[0] as string;
}

export async function examineWebFinger(node: DuadpNode, resources: Resource[], context: Collecting): Promise<Facts> {
  const { observer, target } = context;
  const { sample, gap } = sampleOf(resources.filter(({ gaid }) => gaid));
  if (!sample[0]?.gaid) return {};
  const service = await serviceFor(sample[0].gaid, node, context);
  const asked = await askInTurn(sample, async ({ gaid = '', subject }) => {
    const fetched = await observer.fetchJson(withQuery(service, { resource: gaid }));
    const problem = answerProblem(fetched, gaid);
    const query = probeSubject(fetched, subject, { stages: { answers: problem ?? null } });
    return { fetched, problem, query, reply: replySubject(fetched, query) };
  });
  const answered = asked.filter(({ problem }) => !problem);
  for (const { reply } of answered) reply.value.allowedTypes.push(JRD);

  const manners: Subject[] = [];
  const [first] = answered;
  if (first) {
    const unknown = await observer.fetchJson(
      withQuery(service, { resource: `agent://${target.host}/skills/${UNKNOWN_NAME}` }),
    );
    const bare = await observer.fetchJson(service);
    const isShared = first.reply.value.headers?.['access-control-allow-origin'] !== undefined;
    const cors = isShared ? null : fault('missing', 'the answer has no Access-Control-Allow-Origin header');
    manners.push(
      probeSubject(unknown, first.query, {
        stages: { refuses: statusProblem(unknown, 'a GAID that does not exist', 404) },
      }),
      probeSubject(bare, first.query, { stages: { refuses: statusProblem(bare, 'a query with no "resource"', 400) } }),
      probeSubject(first.fetched, first.query, { stages: { cors } }),
    );
  }
  return {
    webfingerQueries: { subjects: asked.map(({ query }) => query), gap },
    webfingerAnswers: { subjects: answered.flatMap(({ reply, fetched }) => contentOf(reply, fetched) ?? []), gap },
    // These are about the service, though they are asked only once it has answered for a resource.
    webfingerService: { subjects: manners.map((subject) => ({ ...subject, entries: [] })) },
    responses: { subjects: answered.map(({ reply }) => reply) },
  };
}
