import { quote } from '../../base/secrets.js';
import { URL_TARGET } from '../kit/anchoring.js';
import { certificateExpiries, certificatesOf } from '../kit/certificates.js';
import { overallDnssec, txtRecordsOf, validated } from '../kit/dns.js';
import { redirectNotes } from '../kit/documents.js';
import type { Collected, Collecting, DeclaredEndpoint, Entry } from '../kit/protocol.js';
import { manifestFacts } from './manifest.js';
import { examineMesh } from './mesh/index.js';
import { examinePeers } from './peers.js';
import { findRegistry } from './registry.js';
import { examineTrust } from './trust/index.js';
import { hintsOf, isMeantAsOssa, readTxt } from './txt.js';

function endpointsOf({ subject, agent: { endpoint, protocols } }: Entry): DeclaredEndpoint[] {
  const kinds = (['mcp', 'a2a'] as const).filter((kind) => protocols.includes(kind));
  return endpoint ? kinds.map((kind) => ({ kind, url: endpoint, declaredBy: subject })) : [];
}

export async function collect(context: Collecting): Promise<Collected> {
  const { observer, given } = context;
  const found = await findRegistry(context);
  const { srv, document } = found;
  const txt = srv && (await validated(observer, await observer.lookUp(srv.lookup.question.name, 'TXT')));
  const texts = txt ? txtRecordsOf(txt, given) : [];
  const misplaced = given?.kind === 'txt' ? given.misplaced : undefined;
  const records = texts.filter(({ text }) => isMeantAsOssa(text)).map((record) => readTxt(record, misplaced));
  const ignored = texts.filter(({ text }) => !isMeantAsOssa(text));

  // In this order, so that other people's servers cannot use up the audit's budget before the publisher's own.
  const trust = await examineTrust(context, found);
  const registry = { ...found, entries: trust.entries };
  const { peers, collection, links, omittedLinks } = await examinePeers(registry, observer);
  const mesh: Pick<Collected, 'facts' | 'notes' | 'last'> = await examineMesh(context, registry, peers);

  const fetches = found.fetched ? [found.fetched] : [];
  const certificates = certificatesOf(fetches, given !== undefined);
  // Nothing is reached through the TXT record, so silence about it must not block the document's checks.
  const answers = [srv, txt?.lookup.failure ? undefined : txt].flatMap((answer) => answer ?? []);
  const txtGap = given?.kind === 'txt' ? undefined : txt ? txt.subject.unseen : URL_TARGET;
  const whenEmpty = { reason: 'no-record', message: `${txt?.subject.label} has no v=ossa1 record` };
  return {
    domain: found.domain,
    anchored: found.anchored,
    anchorUndecided: found.anchorUndecided,
    dnssec: overallDnssec(answers),
    documents: fetches.map(({ url }) => url),
    agents: trust.entries.map(({ agent }) => agent),
    endpoints: trust.entries.flatMap(endpointsOf),
    links,
    omittedLinks,
    expiries: [...certificateExpiries(certificates), ...trust.expiries],
    notes: [
      ...ignored.map(({ label, text }) => `${label}: ignored ${quote(text)}`),
      ...redirectNotes(fetches),
      ...trust.notes,
      ...mesh.notes,
    ],
    last: mesh.last,
    facts: {
      ...found.facts,
      answers: { subjects: answers.map(({ subject }) => subject) },
      txt: { subjects: records, gap: txtGap, whenEmpty },
      hints: {
        subjects: document ? hintsOf(records, trust.entries) : [],
        gap: given && txt?.subject.unseen,
      },
      certificates,
      peers: collection,
      ...manifestFacts(context, registry),
      ...trust.facts,
      ...mesh.facts,
    },
  };
}
