import { compareText } from '../../base/values.js';
import type { Profile } from '../../model/report.js';
import { type ChainStep, chainOf } from '../chain.js';
import { STATE_MEANINGS } from '../meanings.js';
import { isDeployed, standingOf } from '../outline.js';
import { RECORDS_HEADING } from '../preview.js';
import { cut } from '../shown.js';
import { type Fragment, type Html, html } from './markup.js';
import { andMore, disc, endOf, heading, icon, type Tone, verdictPill } from './parts.js';
import type { View } from './view.js';

const MOST = { documents: 3, notes: 20 };

const STEP_TONES: Record<ChainStep['state'], Tone> = {
  holds: 'good',
  partial: 'warn',
  broken: 'bad',
  undecided: 'unsure',
  missing: 'quiet',
};

function chain(profile: Profile, { report, id }: View): Html {
  const steps = chainOf(report, profile);
  const stands = (step?: ChainStep): boolean => step?.state === 'holds' || step?.state === 'partial';
  const items = steps.map((step, index) => {
    const tone = STEP_TONES[step.state];
    const { kept, more } = cut(step.details, MOST.documents);
    return html`<li class="tone-${tone}${stands(step) && stands(steps[index + 1]) && ' joined'}">
      <span class="disc">${icon(step.name)}${tone !== 'quiet' && disc(tone)}</span>
      <span class="eyebrow">${step.name}</span>
      <strong>${step.check ? html`<a href="#${id(step.check)}">${step.headline}</a>` : step.headline}</strong>
      ${kept.map((detail) => html`<span class="aside">${detail}</span>`)}${andMore(more)}</li>`;
  });
  return html`<ol class="chain">${items}</ol>`;
}

/** The soonest of each kind. */
function expiryNotes({ expiries }: Profile, now: number): Html[] {
  const sorted = expiries.toSorted((a, b) => compareText(a.at, b.at));
  const soonest = sorted.filter((one, index) => index === sorted.findIndex(({ kind }) => kind === one.kind));
  return soonest.map(
    ({ kind, subject, at }) => html`Earliest ${kind} expiry: <bdi>${subject}</bdi>, ${endOf(at, now)}`,
  );
}

function profileCard(profile: Profile, view: View): Html {
  const { kept, more } = cut(profile.notes, MOST.notes);
  const dnssec = profile.dnssec?.message && `DNSSEC: ${profile.dnssec.message}`;
  const notes = [dnssec, ...expiryNotes(profile, view.now), ...kept, andMore(more)].filter(Boolean);
  const state = isDeployed(view.report) && profile.state;
  return html`<div class="card padded profile">
    <div class="profile-head"><h3>${profile.title}</h3>${verdictPill(profile.verdict)}
      <span class="soft">${standingOf({ ...profile, state: undefined }, view.report)}</span></div>
    ${state && html`<p class="aside">State <b>${state}</b>: ${STATE_MEANINGS[state]}</p>`}
    ${view.report.kind === 'audit' && chain(profile, view)}
    ${notes.length > 0 && html`<ul class="rows">${notes.map((note) => html`<li>${note}</li>`)}</ul>`}</div>`;
}

export function profilesSection(view: View): Fragment {
  const { profiles, kind } = view.report;
  const present = profiles.filter(({ absence }) => !absence);
  if (present.length === 0) return undefined;
  return html`<section>${heading(view.id('profiles'), kind === 'audit' ? 'Chain of trust' : 'Profiles')}
    ${present.map((profile) => profileCard(profile, view))}</section>`;
}

export function recordsSection({ report: { run }, id }: View): Fragment {
  const { records = [] } = run.preview ?? {};
  if (records.length === 0) return undefined;
  return html`<section>${heading(id('records'), RECORDS_HEADING)}
    <p class="intro">This preview assumed them. Add them to the domain's zone when you deploy.</p>
    <div class="card padded"><pre>${records.join('\n')}</pre></div></section>`;
}

/** Where a profile was looked for. It leads the page when nothing at all was found. */
export function absenceSection({ report: { profiles, verdict }, id }: View): Fragment {
  const cards = profiles.map(({ title, absence }) => {
    if (!absence) return undefined;
    const tried = absence.tried.map(
      ({ place, found }) => html`<li><code>${place}</code><span class="aside">${found}</span></li>`,
    );
    return html`<details class="card listing prints"${verdict === 'absent' && html` open`}>
      <summary><strong>${title}</strong></summary><ul class="rows">${tried}</ul></details>`;
  });
  if (!cards.some(Boolean)) return undefined;
  const nearMisses = profiles
    .flatMap(({ absence, notes }) => (absence ? notes : []))
    .map((note) => html`<p class="notice near tone-warn"><strong>Near miss:</strong> ${note}</p>`);
  const intro = html`<p class="intro">These were looked for, and not found. That is no failure: one protocol is enough.</p>`;
  const lead =
    verdict === 'absent' ? heading(id('absent'), 'What was tried') : [heading(id('absent'), 'Not published'), intro];
  return html`<section>${lead}${nearMisses}${cards}</section>`;
}
