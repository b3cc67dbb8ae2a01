import type { Collection, FactsOf, Subject } from '../../engine/facts.js';
import { unshown } from '../../model/preview.js';
import { fault } from '../../model/problems.js';
import { isServed } from '../../observe/every-address.js';
import { URL_TARGET } from '../kit/anchoring.js';
import { derivedFrom } from '../kit/documents.js';
import { type FoundDocument, findDocument, findTxt, type TxtAnswer } from '../kit/locators.js';
import type { Collecting, Reading } from '../kit/protocol.js';
import type { COLLECTIONS } from './collections.js';
import { endpointsOf, entryOf, nameAt } from './entry.js';
import { FALLBACK, RECORD } from './locators.js';
import { type Place, prove } from './proof/prove.js';
import { type AidRecord, readJson, textOf } from './record.js';
import { flawIn } from './record-rules.js';
import { type RecordSetFact, select } from './txt.js';

const SEVERAL = fault('duplicate', 'several records of one version are valid, so a client may choose none');

function recordSetOf(dns: TxtAnswer | undefined, value: RecordSetFact): Collection<RecordSetFact> {
  if (!dns) return { subjects: [], gap: URL_TARGET };
  if (dns.misplaced) return { subjects: [], whenEmpty: dns.misplaced };
  const { subject } = dns.answer;
  const [first] = dns.records;
  if (!first && subject.unseen) return { subjects: [], gap: subject.unseen };
  return { subjects: [{ label: first?.label ?? subject.label, parent: first ? first.parent : subject, value }] };
}

function placeOf({ target }: Collecting, dns?: TxtAnswer, fallback?: FoundDocument): Place {
  if (!fallback) return dns?.answer.dnssec?.status === 'secure' ? 'signed DNS' : 'DNS';
  // Anyone who can put a file elsewhere on a host could name an endpoint of their own.
  return fallback.fetched[0]?.url === `https://${target.host}${FALLBACK.path}` ? 'well-known path' : 'another URL';
}

/** A fallback beside a record reaches only the clients whose DNS fails, so it is compared and no more. */
async function spareBeside(
  record: Subject<AidRecord>,
  context: Collecting,
): Promise<Collection<{ text: string; inDns: string }>> {
  const { fetched, contents } = await findDocument(FALLBACK, context);
  const spares = fetched.some((one) => isServed(one, FALLBACK.recognises)) ? contents.subjects : [];
  const inDns = textOf(record.value);
  return { subjects: spares.map((spare) => derivedFrom(spare, { text: textOf(readJson(spare.value)), inDns })) };
}

export async function read(context: Collecting): Promise<Reading> {
  const { target, given, run, isClient } = context;
  const dns = target.url ? undefined : await findTxt(RECORD, target.host, context);
  // A record that a preview assumes was made from the fallback, which is what there is to judge.
  const { set, txt, contenders } = select((run.preview?.dns !== 'assumed' && dns?.records) || []);
  // Neither a malformed record nor broken DNSSEC sends a client to the fallback.
  const fallsBack = txt.length === 0 && dns?.answer.usable !== false;
  const fallback = fallsBack ? await findDocument(FALLBACK, context) : undefined;
  const records = fallback?.contents.subjects.map((file) => derivedFrom(file, readJson(file.value))) ?? contenders;

  const [first, rival] = records;
  const isUsable = first && !rival && !dns?.misplaced && !flawIn(first.value);
  const selected = isUsable ? { ...first, entries: [nameAt(target.host)] } : undefined;
  const place = placeOf(context, dns, fallback);
  const proving = selected && (await prove(selected, place, context));
  const entries = selected && proving ? [entryOf(selected, place, proving, context)] : [];
  const { flaw } = proving ?? {};
  return {
    answers: dns && [dns.answer],
    ignored: dns?.ignored,
    fetched: fallback?.fetched,
    entries,
    endpoints: entries.flatMap(endpointsOf),
    unread: [
      ...(first && !selected ? [{ url: first.label, problem: flawIn(first.value) ?? SEVERAL }] : []),
      ...(flaw?.outcome === 'inconclusive' ? [{ url: selected?.value.uri ?? '', problem: flaw }] : []),
    ],
    facts: {
      selections: recordSetOf(dns, set),
      txt: { subjects: txt },
      ttls: run.preview ? { subjects: [], gap: unshown('ttl') } : { subjects: txt.slice(0, 1) },
      candidates: { subjects: selected ? [selected] : records },
      fetches: fallback?.fetches,
      sizes: {
        subjects: (fallback?.fetches.subjects ?? []).flatMap((fetch) =>
          fetch.value.document ? derivedFrom(fetch, { bytes: fetch.value.body?.length ?? 0 }) : [],
        ),
      },
      spares: selected && !fallback && !given && !isClient ? await spareBeside(selected, context) : undefined,
      ...proving?.facts,
    } satisfies FactsOf<typeof COLLECTIONS>,
  };
}
