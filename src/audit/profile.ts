import { distinct } from '../base/values.js';
import type { Result, Suite } from '../model/check.js';
import type { Profile, State } from '../model/report.js';
import { verdictOf } from '../model/verdict.js';
import type { Collecting } from '../protocols/kit/protocol.js';
import { type Examined, judgeFacts } from './examine.js';

/** The state follows the protocol's own rules alone: no selection, and no auditor's check, changes it. */
export function stateOf(
  { protocol, results, facts, publication }: Examined,
  builtIn: Suite,
  context: Collecting,
): State {
  const { added, replaced } = context.run.customChecks;
  const own = results.filter(({ check }) => !added.includes(check));
  const isAltered = own.some(({ check, outcome }) => replaced.includes(check) && outcome !== 'error');
  const verdict = verdictOf(isAltered && facts ? judgeFacts(protocol, facts, builtIn, context) : own);
  if (verdict === 'fail') return 'failed';
  if (verdict !== 'pass') return 'pending';
  return publication?.anchored ? 'verified' : 'unverified';
}

/** A profile's part of the report. `shown` are the rows that the report shows. */
export function profileOf({ protocol, absence, publication, notes }: Examined, shown: Result[], state: State): Profile {
  return {
    id: protocol.id,
    title: protocol.title,
    verdict: absence ? 'absent' : verdictOf(shown.filter(({ profile }) => profile === protocol.id)),
    state: absence ? undefined : state,
    domain: publication?.domain || undefined,
    anchored: publication?.anchored,
    anchorUndecided: publication?.backing?.problem?.outcome === 'inconclusive' || undefined,
    dnssec: publication?.dnssec,
    documents: publication?.fetched?.map(({ url }) => url) ?? [],
    absence,
    notes: distinct(notes),
    links: publication?.links ?? [],
    omittedLinks: publication?.omittedLinks || undefined,
    expiries: publication?.expiries ?? [],
  };
}
