import { LIMITS } from '../../../base/limits.js';
import { isObject, listAt, member, textAt, textsAt } from '../../../base/values.js';
import type { Collection, Facts, Staged, Subject } from '../../../engine/facts.js';
import { about, fault, notAttempted, pastLimit } from '../../../model/problems.js';
import { isServed } from '../../../observe/every-address.js';
import type { Fetched } from '../../../observe/fetch.js';
import { URL_TARGET } from '../../kit/anchoring.js';
import { fetchDeclared } from '../../kit/declared.js';
import { type Answer, validated } from '../../kit/dns.js';
import { contentOf, fetchSubject, itemsOf } from '../../kit/documents.js';
import { entryDigest } from '../../kit/entries.js';
import { documentUrl } from '../../kit/locators.js';
import type { Backing, Collecting, Entry } from '../../kit/protocol.js';
import { documentUrlAt, domainNaming, examineTarget, PREFIX, type TargetFact, targetsIn, WELL_KNOWN } from './srv.js';

/** What discovery found at a domain: the ground that the trust, peer and mesh checks stand on. */
export interface Registry {
  /** Empty in `lint` with no `--domain`. */
  domain: string;
  anchored: boolean;
  backing: Backing;
  /** Not set for a URL with no DNS behind it. */
  srv?: Answer;
  /** The URL of the document at each SRV target. */
  addresses: string[];
  /** The one fetch that is audited. */
  fetched?: Fetched;
  document?: Subject;
  entries: Entry[];
  facts: Facts;
}

export function looksLikeRegistry(value: unknown): boolean {
  const has = (name: string): boolean => member(value, name) !== undefined;
  const namesDids = listAt(value, 'agents').some((agent) => textAt(agent, 'did'));
  return has('uadp_version') || has('duadp_version') || (has('agents') && (has('organization') || namesDids));
}

function entryOf(subject: Subject): Entry[] {
  const { value } = subject;
  const name = textAt(value, 'name') ?? textAt(value, 'did');
  if (!isObject(value) || name === undefined) return [];
  const agent: Entry['agent'] = {
    name,
    identity: textAt(value, 'did') ?? name,
    type: 'agent',
    description: textAt(value, 'description'),
    endpoint: textAt(value, 'endpoint'),
    capabilities: textsAt(value, 'capabilities'),
    protocols: textsAt(value, 'protocols'),
    status: textAt(value, 'status'),
    claimedTier: 'self-declared',
    provenTier: 'self-declared',
    entryDigest: entryDigest(value),
  };
  return [{ subject, agent }];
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

function mirrorsOf(attempts: Attempt[], chosen?: Fetched): Collection<Staged & { url: string }> {
  if (!chosen?.document || attempts.length < 2) return { subjects: [] };
  const agentsOf = ({ document }: Fetched): string =>
    listAt(document?.value, 'agents')
      .map((agent) => entryDigest(agent))
      .sort()
      .join();
  const subjects = attempts.map(({ fetched, target }) => {
    const differs =
      agentsOf(fetched) === agentsOf(chosen)
        ? null
        : fault('agents-differ', `its agents differ from those at ${chosen.url}`);
    const agrees = fetched.problem ? about('this target fails', fetched.problem) : differs;
    return {
      label: fetched.url,
      parent: target,
      evidence: fetched.evidence,
      value: { url: fetched.url, stages: { agrees } },
    };
  });
  return { subjects };
}

async function attemptsAt(
  targets: Subject<TargetFact>[],
  url: string,
  srv: Answer | undefined,
  context: Collecting,
): Promise<Attempt[]> {
  const { observer, given } = context;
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
  const srv =
    behind.domain === undefined
      ? undefined
      : await validated(observer, await observer.lookUp(`${PREFIX}.${domain}`, 'SRV'));
  const named = srv?.usable ? targetsIn(srv.lookup) : [];
  const targets = srv
    ? await Promise.all(
        named.slice(0, LIMITS.documents).map((one) => examineTarget(one, domain, srv.subject, observer)),
      )
    : [];

  const attempts = await attemptsAt(targets, url, srv, context);
  // A URL asks about one target, which must not pass on the strength of another.
  const chosen = chosenOf(target.url ? attempts.filter(({ fetched }) => fetched.url === url) : attempts);
  const fetch = chosen && fetchSubject(chosen.fetched, chosen.target);
  const document = fetch && contentOf(fetch, chosen.fetched);
  const agents = itemsOf(document ? [document] : [], 'agents');

  const unasked = srv ? srv.subject.unseen : URL_TARGET;
  const unread = given && !chosen ? notAttempted('offline', 'no document was given') : undefined;
  const tooMany = named.length > targets.length ? pastLimit('documents', 'the number of SRV targets') : undefined;
  const whenEmpty = { reason: 'no-record', message: `${PREFIX}.${domain} has no SRV record` };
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
      mirrors: mirrorsOf(attempts, chosen?.fetched),
      fetches: { subjects: fetch ? [fetch] : [], gap: unread },
      documents: { subjects: document ? [document] : [], gap: unread },
      agents: { ...agents, gap: agents.gap ?? unread },
    },
  };
}
