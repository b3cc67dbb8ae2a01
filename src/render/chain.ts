import { distinct, grouped, plural } from '../base/values.js';
import type { Result } from '../model/check.js';
import type { Agent, Profile, Report } from '../model/report.js';
import { meetsTier, type Tier } from '../model/tiers.js';
import { protocolOf, RECORDLESS } from '../protocols/index.js';
import { type StepName, stepOfCheck } from '../protocols/kit/areas.js';
import { isOrphan, kindOf } from './outline.js';

/** One link of the chain from DNS to badge. `holds` is said only of what the audit saw to be so. */
export interface ChainStep {
  name: StepName;
  state: 'holds' | 'partial' | 'broken' | 'undecided' | 'missing';
  headline: string;
  details: string[];
  /** The first check that stops it from holding. */
  check?: string;
}

function stepOf({ check, profile }: Pick<Result, 'check' | 'profile'>): StepName | undefined {
  return stepOfCheck(check, protocolOf(profile));
}

type StepState = Omit<ChainStep, 'name'>;

const DNSSEC_WORDS = {
  secure: 'Signed with DNSSEC',
  insecure: 'Not signed with DNSSEC',
  bogus: 'DNSSEC does not validate',
  undecided: 'DNSSEC could not be checked',
};

const UNUSED: StepState = { state: 'missing', headline: 'Not used here', details: [] };

function dnsState({ id, anchored, dnssec, domain }: Profile, { run: { preview } }: Report): StepState {
  if (RECORDLESS.includes(id)) return UNUSED;
  if (!anchored) return { state: 'missing', headline: 'No record leads here', details: [] };
  if (preview) {
    const headline = preview.dns === 'zone' ? 'In the zone file' : 'Assumed';
    return { state: 'partial', headline, details: [domain ?? []].flat() };
  }
  return {
    state: dnssec?.status === 'secure' ? 'holds' : 'partial',
    headline: 'Announced',
    details: [domain ?? [], dnssec ? DNSSEC_WORDS[dnssec.status] : []].flat(),
  };
}

function documentState({ documents }: Profile, agents: Agent[]): StepState {
  const entries = plural(agents.length, 'entry', 'entries');
  if (documents.length > 0) return { state: 'holds', headline: entries, details: documents };
  if (agents.length > 0) return { state: 'holds', headline: entries, details: ['Inline in DNS'] };
  return { state: 'missing', headline: 'None read', details: [] };
}

/** An agent that claims no more than it proves leaves the link whole. */
function tierState(agents: Agent[], proven: Agent[], tier: Tier, done: string, none: string): StepState {
  if (proven.length === 0) return { state: 'missing', headline: none, details: [] };
  const unproven = agents.filter((agent) => meetsTier(agent.claimedTier, tier) && !meetsTier(agent.provenTier, tier));
  return {
    state: unproven.length > 0 ? 'partial' : 'holds',
    headline: `${grouped(proven.length)} of ${grouped(agents.length)} ${done}`,
    details: unproven.length > 0 ? [`${plural(unproven.length, 'claim')} not proven`] : [],
  };
}

function keyState(agents: Agent[], rows: Result[]): StepState {
  if (!rows.some((row) => stepOf(row) === 'Key')) return UNUSED;
  const signed = agents.filter(({ key, provenTier }) => key && meetsTier(provenTier, 'org-verified'));
  const seen = tierState(agents, signed, 'org-verified', 'signed', 'No key proven');
  const keys = distinct(signed.map(({ key = '' }) => `${key.slice(0, 14)}…${key.slice(-4)}`));
  return { ...seen, details: [...seen.details, ...(keys.length > 2 ? [plural(keys.length, 'key')] : keys)] };
}

function badgeState(agents: Agent[]): StepState {
  const audited = agents.filter(({ provenTier }) => provenTier === 'audited');
  return tierState(agents, audited, 'audited', 'audited', 'No badge proven');
}

function judged(seen: StepState, rows: Result[], report: Report): StepState {
  const required = rows.filter(({ level }) => level === 'must');
  const failed = required.filter((row) => kindOf(row) === 'failure');
  const undecided = required.find((row) => kindOf(row) === 'undecided');
  const details = seen.details;
  if (failed[0]) {
    return { state: 'broken', headline: `${plural(failed.length, 'check')} failed`, details, check: failed[0].check };
  }
  if (undecided) return { state: 'undecided', headline: 'Could not be decided', details, check: undecided.check };
  const hidden = required.find(
    (row) => isOrphan(row, report) && row.cause && stepOf({ ...row, ...row.cause }) === stepOf(row),
  )?.cause;
  if (hidden) {
    return {
      state: hidden.outcome === 'fail' ? 'broken' : 'undecided',
      headline: 'Blocked by a check left out',
      details,
    };
  }
  const hasPassed = rows.some(({ outcome }) => outcome === 'pass');
  if (!hasPassed && required.some(({ outcome }) => outcome === 'blocked')) {
    return { state: 'missing', headline: 'Not reached', details: [] };
  }
  const isLeftOut = required.some(({ findings }) => findings[0]?.reason === 'not-selected');
  if (isLeftOut && seen.state === 'holds') {
    return { ...seen, state: 'partial', details: [...details, 'Some checks were left out'] };
  }
  return seen;
}

export function chainOf(report: Report, profile: Profile): ChainStep[] {
  const agents = report.agents.filter((agent) => agent.profile === profile.id);
  const rows = report.results.filter((result) => result.profile === profile.id);
  const states: [StepName, StepState][] = [
    ['DNS', dnsState(profile, report)],
    ['Document', documentState(profile, agents)],
    ['Key', keyState(agents, rows)],
    ['Badge', badgeState(agents)],
  ];
  return states.map(([name, seen]) => ({
    name,
    ...judged(
      seen,
      rows.filter((row) => stepOf(row) === name),
      report,
    ),
  }));
}
