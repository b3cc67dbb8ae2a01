import type { Target } from '../base/target.js';
import { distinct } from '../base/values.js';
import { presentable, resultOf } from '../engine/judge.js';
import { entriesOf } from '../engine/naming.js';
import { selectChecks } from '../engine/selection.js';
import type { Check, Result, Suite } from '../model/check.js';
import type { Io } from '../model/evidence.js';
import type { Assessment, Profile, Run, State } from '../model/report.js';
import { combinedVerdict, verdictOf } from '../model/verdict.js';
import { COMPANIONS } from '../protocols/companions.js';
import { PROTOCOLS } from '../protocols/index.js';
import { LEAK } from '../protocols/kit/leaks.js';
import { nearMisses } from '../protocols/kit/near-misses.js';
import type { DeclaredEndpoint, Given } from '../protocols/kit/protocol.js';
import { endpointDisagreements } from './disagreements.js';
import { OfflineObserver } from './offline.js';
import { flagsAmong } from './options.js';
import { type Examined, examineCompanion, examineProfile, stateOf, withLastFacts } from './profile.js';
import { summariseReport } from './replay/report-summary.js';
import { SecretWatch } from './secret-watch.js';
import { suiteFor } from './suite.js';

/** A copy of plain data in which publishers' text is fit to show, and no member is undefined. */
function fitToShow<T>(value: T): T {
  return JSON.parse(JSON.stringify(value, (_, item) => (typeof item === 'string' ? presentable(item) : item)));
}

/** Every check is judged and only then hidden, so that leaving out a prerequisite cannot let a dead server pass. */
function hideUnselected(results: Result[], checks: Check[], { only, skip }: Run, subject: string): Result[] {
  if (only.length + skip.length === 0) return results;
  const selected = selectChecks(checks, only, skip);
  const findings = [{ subject, reason: 'not-selected', message: 'left out by --only or --skip' }];
  const byId = new Map(checks.map((check) => [check.id, check]));
  return results.map((result) =>
    selected.has(result.check) ? result : resultOf(byId.get(result.check) as Check, 'skipped', { findings }),
  );
}

/** A companion cannot read a protocol's documents, so each endpoint brings the name of its entry. */
function namedEndpoints({ protocol, collected }: Examined): DeclaredEndpoint[] {
  return (collected?.endpoints ?? []).map(({ declaredBy, ...endpoint }) => ({
    ...endpoint,
    declaredBy: { ...declaredBy, entries: entriesOf(declaredBy, protocol) },
  }));
}

function profileOf(examined: Examined, results: Result[], state: State, hints: string[]): Profile {
  const { protocol, absence, collected } = examined;
  return {
    id: protocol.id,
    title: protocol.title,
    verdict: absence ? 'absent' : verdictOf(results.filter(({ profile }) => profile === protocol.id)),
    state: absence ? undefined : state,
    domain: collected?.domain || undefined,
    anchored: collected?.anchored,
    anchorUndecided: collected?.backing?.problem?.outcome === 'inconclusive' || undefined,
    dnssec: collected?.dnssec,
    documents: collected?.fetched.map(({ url }) => url) ?? [],
    absence,
    notes: distinct([...(collected?.notes ?? []), ...hints]),
    links: collected?.links ?? [],
    omittedLinks: collected?.omittedLinks || undefined,
    expiries: collected?.expiries ?? [],
  };
}

/** The one way from a target to a verdict. It sees the world only through `io`, which is live or a recording. */
export async function assess(target: Target, io: Io, run: Run, suite: Suite, given?: Given): Promise<Assessment> {
  const secretPlaces = new Set<string>();
  const observer = given ? new OfflineObserver(io) : new SecretWatch(io, run.trustAnchors, secretPlaces);
  observer.asksEveryAddress = run.everyAddress ?? false;
  // A replay must know no more of the run than the live audit did.
  const planned = { ...run, staging: flagsAmong(run.staging) };
  const context = { target, observer, run: planned, given, summariseReport, now: Date.parse(run.at ?? run.observedAt) };
  const checksOf = ({ id }: { id: string }, { checks } = suite): Check[] =>
    checks.filter(({ profile }) => profile === id);
  const protocols = PROTOCOLS.filter(({ id }) => run.profiles.includes(id));
  const examined = await Promise.all(
    protocols.map((protocol) => examineProfile(protocol, protocols, checksOf(protocol), context)),
  );

  const present = examined.flatMap(({ collected }) => collected ?? []);
  const endpoints = examined.flatMap(namedEndpoints);
  const companions = present.length > 0 ? COMPANIONS : [];
  const companionRows = await Promise.all(
    companions.map((companion) => examineCompanion(companion, checksOf(companion), context, endpoints)),
  );
  for (const [index, profile] of examined.entries()) {
    examined[index] = await withLastFacts(profile, checksOf(profile.protocol), context);
  }
  const isEmpty = !target.url && examined.every(({ absence }) => absence);
  const hints = await Promise.all(
    protocols.map((protocol) => (isEmpty ? nearMisses(protocol, target.host, observer) : [])),
  );

  const judged = [...examined.flatMap(({ results }) => results), ...companionRows.flat()];
  const results = hideUnselected(judged, suite.checks, run, target.name);
  const isReported = judged.some(({ findings }) => findings.some(({ reason }) => reason === LEAK));
  const unreported = isReported
    ? []
    : [...secretPlaces].sort().map((place) => `${place} holds what looks like a secret`);
  const agents = examined.flatMap(({ protocol, collected }) =>
    (collected?.entries ?? []).map(({ agent }) => ({ profile: protocol.id, ...agent })),
  );
  const titleOf = (profile: string): string => protocols.find(({ id }) => id === profile)?.title ?? profile;
  const general = [...unreported, ...endpointDisagreements(agents, titleOf)];
  const noted = examined.find(({ absence }) => !absence) ?? examined[0];
  const builtIn = run.customChecks.replaced.length > 0 ? await suiteFor() : suite;
  const profiles = examined.map((profile, index) => {
    const state = stateOf(profile, checksOf(profile.protocol, builtIn), context);
    return profileOf(profile, results, state, [...(hints[index] ?? []), ...(profile === noted ? general : [])]);
  });
  return {
    verdict: combinedVerdict(profiles.map(({ verdict }) => verdict)),
    profiles: fitToShow(profiles),
    agents: fitToShow(agents),
    results: JSON.parse(JSON.stringify(results)),
    ...((isReported || secretPlaces.size > 0) && { containsSecrets: true }),
  };
}
