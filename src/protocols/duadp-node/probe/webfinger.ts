import { distinct } from '../../../base/values.js';
import { contentOf } from '../../kit/documents.js';
import type { Collecting } from '../../kit/protocol.js';
import type { NodeFacts, Subjects } from '../collections.js';
import type { DuadpNode } from '../node.js';
import type { NodeReading } from '../read/node.js';
import { probeSubject, replySubject, statusSubject, withQuery } from '../replies.js';
import { webFingerAnswers } from '../rules/resources.js';
import { askInTurn, sampleOf } from '../sample.js';
import { UNKNOWN_NAME } from './items.js';

const PATH = '/.well-known/webfinger';
const JRD = 'application/jrd+json';

/** WebFinger is at the root of the node's host or, for a node that TXT places elsewhere, at that of the domain. */
async function serviceFor(gaid: string, node: DuadpNode, { observer, target }: Collecting): Promise<string> {
  const roots = target.url ? node.manifestUrls : [...node.manifestUrls, `https://${target.host}`];
  const places = distinct(roots.flatMap((at) => URL.parse(PATH, at)?.href ?? []));
  for (const place of places) {
    if ((await observer.fetchJson(withQuery(place, { resource: gaid }))).document) return place;
  }
  return places[0] as string;
}

export async function probeWebFinger({ node, resources }: NodeReading, context: Collecting): Promise<NodeFacts> {
  const { observer, target } = context;
  const { sample, gap } = sampleOf(resources.filter(({ gaid }) => gaid));
  if (!sample[0]?.gaid) return {};
  const service = await serviceFor(sample[0].gaid, node, context);
  const asked = await askInTurn(sample, async ({ gaid = '', subject }) => {
    const fetched = await observer.fetchJson(withQuery(service, { resource: gaid }));
    const query = probeSubject(fetched, subject, { listed: subject.value, fetched });
    return { fetched, query, problem: webFingerAnswers(query.value), reply: replySubject(fetched, query) };
  });
  const answered = asked.filter(({ problem }) => !problem);
  for (const { reply } of answered) reply.value.allowedTypes.push(JRD);

  const manners: Subjects<'webfingerService'> = [];
  const [first] = answered;
  if (first) {
    const unknown = withQuery(service, { resource: `agent://${target.host}/skills/${UNKNOWN_NAME}` });
    manners.push(
      statusSubject(await observer.fetchJson(unknown), first.query, { asks: 'unknown' }),
      statusSubject(await observer.fetchJson(service), first.query, { asks: 'nothing' }),
      statusSubject(first.fetched, first.query, { asks: 'listed', headers: first.reply.value.headers }),
    );
  }
  return {
    webfingerQueries: { subjects: asked.map(({ query }) => query), gap },
    webfingerAnswers: { subjects: answered.flatMap(({ reply }) => contentOf(reply) ?? []), gap },
    // These are about the service, though they are asked only once it has answered for a resource.
    webfingerService: { subjects: manners.map((subject) => ({ ...subject, entries: [] })) },
    responses: { subjects: answered.map(({ reply }) => reply) },
  };
}
