import { LIMITS } from '../../../base/limits.js';
import { isObject, textAt, textsAt } from '../../../base/values.js';
import type { Subject } from '../../../engine/facts.js';
import { unshown } from '../../../model/preview.js';
import { notAttempted, pastLimit } from '../../../model/problems.js';
import { isServed } from '../../../observe/every-address.js';
import type { Fetched } from '../../../observe/fetch.js';
import { URL_TARGET } from '../../kit/anchoring.js';
import { fetchDeclared } from '../../kit/declared.js';
import { type DnsAnswer, noRecord, validated } from '../../kit/dns.js';
import { contentOf, derivedFrom, fetchSubject, itemsOf } from '../../kit/documents.js';
import { plainEntry } from '../../kit/entries.js';
import { documentUrl } from '../../kit/locators.js';
import type { Backing, Collecting, Entry } from '../../kit/protocol.js';
import type { DuadpFacts } from '../collections.js';
import { looksLikeRegistry, WELL_KNOWN } from '../document.js';
import type { MirrorFact } from '../rules/documents.js';
import { documentUrlAt, domainNaming, lookUpTarget, PREFIX, type TargetFact, targetsIn } from './srv.js';

/** What discovery found at a domain: the ground that the trust, peer and mesh checks stand on. */
export interface Registry<Listed = Entry> {
  /** Empty in `lint` with no `--domain`. */
  domain: string;
  anchored: boolean;
  backing: Backing;
  /** Not set for a URL with no DNS behind it. */
  srv?: DnsAnswer;
  /** The URL of the document at each SRV target. */
  addresses: string[];
  /** The one fetch that is audited. */
  fetched?: Fetched;
  document?: Subject;
  entries: Listed[];
  facts: DuadpFacts;
}

function entryOf(subject: Subject): Entry[] {
  const { value } = subject;
  const name = textAt(value, 'name') ?? textAt(value, 'did');
  if (!isObject(value) || name === undefined) return [];
  const row = {
    name,
    identity: textAt(value, 'did') ?? name,
    description: textAt(value, 'description'),
    endpoint: textAt(value, 'endpoint'),
    capabilities: textsAt(value, 'capabilities'),
    protocols: textsAt(value, 'protocols'),
    status: textAt(value, 'status'),
  };
  return [plainEntry(subject, row)];
}

interface Attempt {
  fetched: Fetched;
  target?: Subject<TargetFact>;
}

/** A client moves on from a target that fails. One that we could not see might have served the document. */
function chosenOf(attempts: Attempt[]): Attempt | undefined {
  return (
    attempts.find(({ fetched }) => looksLikeRegistry(fetched.document?.value)) ??
    attempts.find(({ fetched }) => fetched.problem?.outcome === 'inconclusive') ??
    attempts.find(({ fetched }) => fetched.document) ??
    attempts[0]
  );
}

function mirrorsOf(attempts: Attempt[], audited?: Fetched): Subject<MirrorFact>[] {
  if (!audited?.document || attempts.length < 2) return [];
  return attempts.map(({ fetched, target }) => {
    const { url, evidence } = fetched;
    const unseen = fetched.source && fetched.document ? unshown('copies') : undefined;
    return { label: url, value: { url, fetched, audited }, parent: target, evidence, unseen };
  });
}

async function attemptsAt(
  targets: Subject<TargetFact>[],
  url: string,
  srv: DnsAnswer | undefined,
  { observer, given }: Collecting,
): Promise<Attempt[]> {
  if (given) return given.kind === 'document' ? [{ fetched: given.fetched }] : [];
  if (srv && !srv.usable) return [];
  if (targets.length === 0) {
    const fetched = await fetchDeclared(observer, url);
    // Nothing declared the domain's own well-known path, so whatever else is there is no fault.
    return !srv || isServed(fetched, looksLikeRegistry) ? [{ fetched }] : [];
  }
  const reachable = targets.filter(({ value }) => [value.stages.address].flat()[0]?.outcome !== 'fail');
  return Promise.all(
    reachable.map(async (target) => ({ target, fetched: await fetchDeclared(observer, documentUrlAt(target.value)) })),
  );
}

export async function findRegistry(context: Collecting): Promise<Registry> {
  const { target, observer, given } = context;
  const url = documentUrl(target, { path: WELL_KNOWN });
  const behind = target.url
    ? await domainNaming(target.host, observer, (named) => documentUrlAt(named) === url)
    : { domain: target.host };
  const domain = behind.domain ?? target.host;
  const name = `${PREFIX}.${domain}`;
  const srv = behind.domain === undefined ? undefined : await validated(observer, await observer.lookUp(name, 'SRV'));
  const named = srv?.usable ? targetsIn(srv.lookup) : [];
  const examined = await Promise.all(
    named.slice(0, LIMITS.documents).map((one) => lookUpTarget(one, domain, observer)),
  );
  const targets = srv ? examined.map((value) => derivedFrom(srv.subject, value)) : [];

  const attempts = await attemptsAt(targets, url, srv, context);
  // A URL asks about one target, which must not pass on the strength of another.
  const chosen = chosenOf(target.url ? attempts.filter(({ fetched }) => fetched.url === url) : attempts);
  const fetch = chosen && fetchSubject(chosen.fetched, chosen.target);
  const document = fetch && contentOf(fetch);
  const agents = itemsOf(document ? [document] : [], 'agents');

  const unasked = srv ? srv.subject.unseen : URL_TARGET;
  const unread = given && !chosen ? notAttempted('offline', 'no document was given') : undefined;
  const tooMany = named.length > targets.length ? pastLimit('documents', 'the number of SRV targets') : undefined;
  const whenEmpty = noRecord(srv, `${name} has no SRV record`);
  return {
    domain,
    anchored: targets.length > 0,
    backing: behind,
    srv,
    addresses: named.map(documentUrlAt),
    fetched: chosen?.fetched,
    document,
    entries: agents.subjects.flatMap(entryOf),
    facts: {
      targets: { subjects: targets, gap: unasked ?? tooMany, whenEmpty },
      mirrors: { subjects: mirrorsOf(attempts, chosen?.fetched) },
      fetches: { subjects: fetch ? [fetch] : [], gap: unread },
      documents: { subjects: document ? [document] : [], gap: unread },
      agents: { ...agents, gap: agents.gap ?? unread },
    },
  };
}
