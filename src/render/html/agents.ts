import { grouped, plural } from '../../base/values.js';
import type { Agent } from '../../model/report.js';
import { overclaims, provenAt, TIERS } from '../../model/tiers.js';
import { TIER_MEANINGS } from '../meanings.js';
import { agentsInOrder } from '../outline.js';
import { clipped, cut } from '../shown.js';
import { findingAnchor } from './findings.js';
import { type Fragment, type Html, html } from './markup.js';
import { andMore, capitalised, endOf, heading, tierMeter } from './parts.js';
import type { View } from './view.js';

const MOST = { open: 8, printed: 50, listed: 500 };

/** A report of 0.1.0 has only the obstacle to a badge, which for an entry that proves nothing is the same reason. */
export function whyUnproven({ unproven, provenTier, badgeObstacle }: Agent): string {
  const why = unproven?.message ?? (provenTier === 'self-declared' ? badgeObstacle : undefined);
  return why ? `${capitalised(why)}.` : 'This report does not record why.';
}

function unprovenRow(agent: Agent, { report, id, now }: View): Html {
  const { finding, expiry } = agent.unproven ?? {};
  const row = report.results.find(({ check }) => check === finding?.check);
  const facts = [
    row &&
      finding &&
      html`Finding: <a href="#${id(findingAnchor(row, finding.index))}">${row.findings[finding.index]?.message}</a>`,
    expiry && html`The ${expiry.kind} ${endOf(expiry.at, now)}`,
  ];
  return html`<tr class="why"><td colspan="3"><div class="notice tone-warn"><b>Why:</b> ${whyUnproven(agent)}
    ${facts.map((fact) => fact && html`<span class="aside">${fact}</span>`)}</div></td></tr>`;
}

function agentRows(agent: Agent, view: View): Html {
  const { name, type, profile, endpoint, capabilities, claimedTier, provenTier, provenUntil } = agent;
  const { title = profile } = view.report.profiles.find(({ id }) => id === profile) ?? {};
  const isShort = overclaims(agent);
  const hasEnded = provenAt(view.now, agent).provenTier !== provenTier;
  const tone = isShort ? 'warn' : provenTier === 'self-declared' || hasEnded ? 'quiet' : 'good';
  return html`<tr>
    <th scope="row"><strong><bdi>${name || '(no name)'}</bdi></strong> <span class="soft"><bdi>${type}</bdi> · ${title}</span>
      ${capabilities.length > 0 && html`<span class="aside">Can: <bdi>${clipped(capabilities.join(', '), 300)}</bdi></span>`}
      ${endpoint && html`<span class="aside"><bdi>${endpoint}</bdi></span>`}</th>
    <td class="tight" data-label="Claimed">${tierMeter(claimedTier)}</td>
    <td class="tight" data-label="Proven">${tierMeter(provenTier, tone)}
      ${isShort && html`<span class="short">less than claimed</span>`}
      ${provenUntil && html`<span class="aside">${endOf(provenUntil, view.now)}</span>`}</td>
  </tr>${isShort && unprovenRow(agent, view)}`;
}

const TIER_KEY = html`<dl class="tier-key">${TIERS.map((tier) => html`<div><dt>${tierMeter(tier)}</dt><dd>${TIER_MEANINGS[tier]}</dd></div>`)}</dl>`;

export function agentsSection(view: View): Fragment {
  const table = (agents: Agent[]): Html =>
    html`<table class="agents stacks"><thead><tr>
      ${['Name', 'Claimed tier', 'Proven tier'].map((label) => html`<th scope="col">${label}</th>`)}
      </tr></thead><tbody>${agents.map((agent) => agentRows(agent, view))}</tbody></table>`;
  const agents = agentsInOrder(view.report);
  const listed = cut(agents, MOST.listed);
  const { kept, more } = cut(listed.kept, MOST.open);
  if (kept.length === 0) return undefined;
  // Both are counted before any cut, since print shows only the first rows.
  const unproven = agents.filter(overclaims).length;
  const folded = unproven - kept.length;
  const rest = html`<details class="more${more < MOST.printed && ' prints'}">
    <summary>${plural(more + listed.more, 'more agent')}${folded > 0 && `, ${grouped(folded)} with a claim that is not proven`}</summary>
    ${table(listed.kept.slice(kept.length))}${listed.more > 0 && html`<p>${andMore(listed.more)}</p>`}</details>`;
  return html`<section>${heading(view.id('agents'), 'Agents', agents.length)}
    <p class="intro">${unproven > 0 && html`<b>${plural(unproven, 'claim is', 'claims are')} not proven.</b>`}
      The claimed tier is the publisher's word. The proven tier is what this audit could verify.</p>
    <div class="card">${table(kept)}${more > 0 && rest}${TIER_KEY}</div></section>`;
}
