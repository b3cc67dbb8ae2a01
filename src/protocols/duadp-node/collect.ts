import { LIMITS } from '../../base/limits.js';
import type { Facts, Subject } from '../../engine/facts.js';
import { notAttempted, pastLimit } from '../../model/problems.js';
import type { Fetched } from '../../observe/fetch.js';
import { examineBadgesByConvention } from '../kit/badges/examine.js';
import { certificateExpiries, certificatesOf } from '../kit/certificates.js';
import { fetchDeclared } from '../kit/declared.js';
import { contentOf, redirectNotes } from '../kit/documents.js';
import type { Collected, Collecting } from '../kit/protocol.js';
import { type Announced, readAnnouncement, WELL_KNOWN } from './announcement.js';
import { hintsOf, manifestUrlsOf, readNode } from './manifest.js';
import { type ExaminedNode, examineNode } from './node.js';
import { mergeFacts, replySubject } from './replies.js';
import type { TxtFact } from './txt.js';
import { COLLECTIONS, IN_A_MANIFEST } from './vocabulary.js';

export const PROFILE = 'duadp-node';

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

export async function collect(context: Collecting): Promise<Collected> {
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

  const fetched = sources.map((source) => source.fetched);
  const certificates = certificatesOf(fetched, given !== undefined);
  const tooMany =
    announced.manifests.size > LIMITS.documents ? pastLimit('documents', 'the number of nodes') : undefined;
  const publisher = { profile: PROFILE, domain: target.host, ownDids: nodes.flatMap(({ ownDids }) => ownDids) };
  const entries = nodes.flatMap((node) => node.entries);
  const badges = await examineBadgesByConvention(context, publisher, entries);
  return {
    domain: target.host,
    anchored: !given && records.some(({ value }) => value.stages.url === null),
    anchorUndecided: announced.anchorUndecided ?? false,
    dnssec: answer?.dnssec,
    documents: fetched.map(({ url }) => url),
    agents: badges.entries.map(({ agent }) => agent),
    endpoints: nodes.flatMap(({ endpoints }) => endpoints),
    links: [...new Map(nodes.flatMap(({ links }) => links).map((link) => [link.target, link])).values()],
    omittedLinks: nodes.reduce((sum, { omittedLinks }) => sum + omittedLinks, 0),
    expiries: [...certificateExpiries(certificates), ...nodes.flatMap(({ expiries }) => expiries), ...badges.expiries],
    notes: [...announced.notes, ...redirectNotes(fetched), ...badges.notes, ...nodes.flatMap(({ notes }) => notes)],
    facts: mergeFacts([
      {
        answers: { subjects: answer ? [answer.subject] : [] },
        txt: { subjects: records },
        fetches: { subjects: [], gap: tooMany },
        certificates,
      },
      ...parts,
      ...nodes.map(({ facts }) => facts),
      badges.facts,
      beyondTheFile(context),
    ]),
  };
}
