import { compareText, grouped, plural } from '../../base/values.js';
import type { Outcome } from '../../model/check.js';
import type { Agent, Profile } from '../../model/report.js';
import { overclaims } from '../../model/tiers.js';
import { type ChainStep, chainOf } from '../chain.js';
import { agentsInOrder, caveatsOf, type IssueKind, meaningOf, standingOf, tallyOf } from '../outline.js';
import { RECORDS_HEADING } from '../preview.js';
import { cut } from '../shown.js';
import { type Fragment, type Html, html } from './markup.js';
import { andMore, disc, heading, icon, type Tone, tierMeter, timeOf, VERDICT_LOOKS, verdictPill } from './parts.js';
import type { View } from './view.js';

const MOST = { agentsOpen: 8, agentsPrinted: 50, agents: 500, documents: 3, notes: 20 };

export function toneOf(kind: IssueKind | Outcome): Tone {
  const tones: Record<string, Tone> = { failure: 'bad', undecided: 'unsure', warning: 'warn', pass: 'good' };
  return tones[kind] ?? 'quiet';
}

function tally({ report: { results }, outline, id }: View): Fragment {
  const parts = tallyOf(results);
  const items = parts.map(({ kind, total, words }) => {
    const label = html`<b>${grouped(total)}</b> <span>${words}</span>`;
    const hasSection = kind in outline.issues || kind === 'skipped';
    return html`<li class="tone-${toneOf(kind)}">${hasSection ? html`<a href="#${id(kind)}">${label}</a>` : label}</li>`;
  });
  return parts.length > 0 && html`<ul class="tally">${items}</ul>`;
}

export function masthead(view: View, notes: string[]): Html {
  const { report } = view;
  const [tone, word] = VERDICT_LOOKS[report.verdict];
  const isLint = report.kind === 'lint';
  return html`<header>
    <p class="eyebrow">Agent discovery ${report.run.preview ? 'preview' : report.kind}</p>
    <h1>${report.target}</h1>
    <p class="soft">${isLint ? 'Checked' : 'Observed'} ${timeOf(report.run.observedAt)}</p>
    <div class="card verdict">
      <p class="verdict-head tone-${tone}">${disc(tone)}<span><strong>${word}</strong> ${meaningOf(report)}</span></p>
      ${tally(view)}
    </div>
    ${[...caveatsOf(report), ...notes].map((caveat) => html`<p class="notice tone-warn">${caveat}</p>`)}
  </header>`;
}

function agentRow(agent: Agent, titles: Map<string, string>): Html {
  const { name, type, profile, endpoint, claimedTier, provenTier, provenUntil } = agent;
  const isShort = overclaims(agent);
  const tone = isShort ? 'warn' : provenTier === 'self-declared' ? 'quiet' : 'good';
  return html`<tr>
    <th scope="row"><strong><bdi>${name || '(no name)'}</bdi></strong> <span class="soft"><bdi>${type}</bdi> · ${titles.get(profile) ?? profile}</span>
      ${endpoint && html`<span class="aside"><bdi>${endpoint}</bdi></span>`}</th>
    <td class="tight" data-label="Claimed">${tierMeter(claimedTier)}</td>
    <td class="tight" data-label="Proven">${tierMeter(provenTier, tone)}
      ${isShort && html`<span class="short">less than claimed</span>`}
      ${provenUntil && html`<span class="aside">until ${provenUntil.slice(0, 10)}</span>`}</td>
  </tr>`;
}

export function agentsSection({ report, id }: View): Fragment {
  const titles = new Map(report.profiles.map((profile) => [profile.id, profile.title]));
  const table = (agents: Agent[]): Html =>
    html`<table class="agents stacks"><thead><tr>
      ${['Name', 'Claimed tier', 'Proven tier'].map((label) => html`<th scope="col">${label}</th>`)}
      </tr></thead><tbody>${agents.map((agent) => agentRow(agent, titles))}</tbody></table>`;
  const all = cut(agentsInOrder(report), MOST.agents);
  const { kept, more } = cut(all.kept, MOST.agentsOpen);
  if (kept.length === 0) return undefined;
  const rest = html`<details class="more${more < MOST.agentsPrinted && ' prints'}"><summary>${plural(more + all.more, 'more agent')}</summary>
    ${table(all.kept.slice(kept.length))}${all.more > 0 && html`<p>${andMore(all.more)}</p>`}</details>`;
  return html`<section>${heading(id('agents'), 'Agents', report.agents.length)}
    <p class="intro">The claimed tier is the publisher's word. The proven tier is what this audit could verify.</p>
    <div class="card">${table(kept)}${more > 0 && rest}</div></section>`;
}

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
function expiryNotes({ expiries }: Profile): Html[] {
  const sorted = expiries.toSorted((a, b) => compareText(a.at, b.at));
  const soonest = sorted.filter((one, index) => index === sorted.findIndex(({ kind }) => kind === one.kind));
  return soonest.map(
    ({ kind, subject, at }) => html`Earliest ${kind} expiry: ${timeOf(at)}, for <bdi>${subject}</bdi>`,
  );
}

function profileCard(profile: Profile, view: View): Html {
  const { kept, more } = cut(profile.notes, MOST.notes);
  const dnssec = profile.dnssec?.message && `DNSSEC: ${profile.dnssec.message}`;
  const notes = [dnssec, ...expiryNotes(profile), ...kept, andMore(more)].filter(Boolean);
  return html`<div class="card padded profile">
    <div class="profile-head"><h3>${profile.title}</h3>${verdictPill(profile.verdict)}
      <span class="soft">${standingOf(profile, view.report).join(' · ')}</span></div>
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
  return html`<section>${heading(id('absent'), verdict === 'absent' ? 'What was tried' : 'Not published')}${nearMisses}${cards}</section>`;
}
