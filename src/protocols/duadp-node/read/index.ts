import { LIMITS } from '../../../base/limits.js';
import { distinct } from '../../../base/values.js';
import type { Subject } from '../../../engine/facts.js';
import { notAttempted, pastLimit } from '../../../model/problems.js';
import type { Fetched } from '../../../observe/fetch.js';
import { fetchDeclared } from '../../kit/declared.js';
import { contentOf } from '../../kit/documents.js';
import { mergeFacts } from '../../kit/facts.js';
import type { Collecting, Reading } from '../../kit/protocol.js';
import { isUsable, type NodeTxtFact, WELL_KNOWN } from '../announcement.js';
import { COLLECTIONS, gapsIn, IN_A_MANIFEST, type NodeFacts } from '../collections.js';
import { unreadable } from '../node.js';
import { replySubject } from '../replies.js';
import { type NodeAnnouncement, readAnnouncement } from './announcement.js';
import { endpointsOf, expiriesOf } from './entries.js';
import { linkFinder, linksIn } from './federation.js';
import { hintsOf, nodeOf } from './manifest.js';
import { type NodeReading, readNode } from './node.js';
import { variantNotes } from './signatures.js';

type Source = { fetched: Fetched; record?: Subject<NodeTxtFact> };

async function fetchManifests({ manifests }: NodeAnnouncement, { observer, given }: Collecting): Promise<Source[]> {
  if (given) return given.kind === 'document' ? [{ fetched: given.fetched }] : [];
  const places = [...manifests].slice(0, LIMITS.documents);
  return Promise.all(places.map(async ([url, record]) => ({ fetched: await fetchDeclared(observer, url), record })));
}

/** In `lint`, all that the file itself does not show is skipped. */
function beyondTheFile({ given }: Collecting): NodeFacts {
  if (!given) return {};
  const shown = given.kind === 'txt' ? ['txt'] : IN_A_MANIFEST;
  const gap = notAttempted('offline', 'a local file does not show this; `assay check` tests it');
  const hidden = Object.keys(COLLECTIONS).filter((name) => !shown.includes(name));
  return gapsIn(hidden, gap);
}

export interface NodesReading extends Reading {
  nodes: NodeReading[];
}

export async function read(context: Collecting): Promise<NodesReading> {
  const { target, observer, given } = context;
  const announced = await readAnnouncement(context);
  const { answer, records } = announced;
  const sources = await fetchManifests(announced, context);
  const parts: NodeFacts[] = [];
  const nodes: NodeReading[] = [];
  for (const { fetched, record } of sources) {
    const reply = replySubject(fetched, record ?? answer?.subject);
    const manifest = contentOf(reply);
    parts.push({ fetches: { subjects: [reply] } });
    if (!manifest) continue;
    const urls = given
      ? [`https://${target.host || 'node.invalid'}${WELL_KNOWN}`]
      : distinct([fetched.url, fetched.finalUrl]);
    const node = await nodeOf(manifest, urls, observer);
    parts.push({
      endpoints: { subjects: node.declared },
      manifests: { subjects: [manifest] },
      responses: { subjects: [reply] },
      hints: { subjects: hintsOf(node, record) },
    });
    if (!given) nodes.push(await readNode(node, context));
  }

  const tooMany =
    announced.manifests.size > LIMITS.documents ? pastLimit('documents', 'the number of nodes') : undefined;
  const resources = nodes.flatMap((one) => one.resources);
  const verified = nodes.flatMap((one) => one.verified);
  const lists = nodes.flatMap((one) => one.lists);
  return {
    nodes,
    backing: announced.backing,
    anchored: records.some(({ value }) => isUsable(value.fields)),
    answers: answer && [answer],
    ignored: announced.ignored,
    fetched: sources.map(({ fetched }) => fetched),
    entries: nodes.flatMap(({ entries }) => entries),
    ownDids: distinct([
      ...nodes.flatMap(({ node }) => node.dids),
      ...verified.flatMap(({ did, key }) => [did, key.didKey ?? did]),
    ]),
    endpoints: resources.flatMap(endpointsOf),
    links: linksIn(nodes.map(({ federation }) => federation)),
    findLinks: linkFinder(
      nodes.map((one) => one.node),
      target,
    ),
    unread: lists.map(({ endpoint, front, gap }) => ({ url: endpoint.url, problem: gap ?? unreadable(front) })),
    omittedLinks: nodes.reduce((sum, { federation }) => sum + federation.omittedLinks, 0),
    expiries: resources.flatMap(expiriesOf),
    notes: nodes.flatMap((one) => variantNotes(one.verified)),
    facts: mergeFacts([
      { txt: { subjects: records }, fetches: { subjects: [], gap: tooMany } },
      ...parts,
      ...nodes.map(({ facts }) => facts),
      beyondTheFile(context),
    ]),
  };
}
