import { LIMITS } from '../../base/limits.js';
import type { Facts, Subject } from '../../engine/facts.js';
import { notAttempted, pastLimit } from '../../model/problems.js';
import type { Fetched } from '../../observe/fetch.js';
import { fetchDeclared } from '../kit/declared.js';
import { contentOf } from '../kit/documents.js';
import { mergeFacts } from '../kit/facts.js';
import type { Collecting, Reading } from '../kit/protocol.js';
import { type Announced, readAnnouncement, WELL_KNOWN } from './announcement.js';
import { hintsOf, manifestUrlsOf, readNode } from './manifest.js';
import { type ExaminedNode, examineNode } from './node.js';
import { replySubject } from './replies.js';
import type { TxtFact } from './txt.js';
import { COLLECTIONS, IN_A_MANIFEST } from './vocabulary.js';

interface Source {
  fetched: Fetched;
  record?: Subject<TxtFact>;
}

async function fetchManifests({ manifests }: Announced, { observer, given }: Collecting): Promise<Source[]> {
  if (given) return given.kind === 'document' ? [{ fetched: given.fetched }] : [];
  const places = [...manifests].slice(0, LIMITS.documents);
  return Promise.all(places.map(async ([url, record]) => ({ fetched: await fetchDeclared(observer, url), record })));
}

/** In `lint`, all that the file itself does not show is skipped. */
function beyondTheFile({ given }: Collecting): Facts {
  if (!given) return {};
  const shown = given.kind === 'txt' ? ['txt'] : IN_A_MANIFEST;
  const gap = notAttempted('offline', 'a local file does not show this; `assay check` tests it');
  const hidden = Object.keys(COLLECTIONS).filter((name) => !shown.includes(name));
  return Object.fromEntries(hidden.map((name) => [name, { subjects: [], gap }]));
}

export async function read(context: Collecting): Promise<Reading> {
  const { target, observer, given } = context;
  const announced = await readAnnouncement(context);
  const { answer, records } = announced;
  const sources = await fetchManifests(announced, context);
  const parts: Facts[] = [];
  const nodes: ExaminedNode[] = [];
  for (const { fetched, record } of sources) {
    const reply = replySubject(fetched, record ?? answer?.subject);
    const manifest = contentOf(reply, fetched);
    parts.push({ fetches: { subjects: [reply] } });
    if (!manifest) continue;
    const urls = given ? [`https://${target.host || 'node.invalid'}${WELL_KNOWN}`] : manifestUrlsOf(fetched);
    const { node, facts } = await readNode(manifest, urls, observer);
    parts.push(facts, {
      manifests: { subjects: [manifest] },
      responses: { subjects: [reply] },
      hints: { subjects: hintsOf(record, node) },
    });
    if (!given) nodes.push(await examineNode(node, context));
  }

  const tooMany =
    announced.manifests.size > LIMITS.documents ? pastLimit('documents', 'the number of nodes') : undefined;
  return {
    backing: announced.backing,
    anchored: records.some(({ value }) => value.stages.url === null),
    answers: answer && [answer],
    ignored: announced.ignored,
    fetched: sources.map(({ fetched }) => fetched),
    entries: nodes.flatMap(({ entries }) => entries),
    ownDids: nodes.flatMap(({ ownDids }) => ownDids),
    endpoints: nodes.flatMap(({ endpoints }) => endpoints),
    links: [...new Map(nodes.flatMap(({ links }) => links).map((link) => [link.target, link])).values()],
    omittedLinks: nodes.reduce((sum, { omittedLinks }) => sum + omittedLinks, 0),
    expiries: nodes.flatMap(({ expiries }) => expiries),
    notes: nodes.flatMap(({ notes }) => notes),
    facts: mergeFacts([
      { txt: { subjects: records }, fetches: { subjects: [], gap: tooMany } },
      ...parts,
      ...nodes.map(({ facts }) => facts),
      beyondTheFile(context),
    ]),
  };
}
