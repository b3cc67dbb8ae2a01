import { prettyJson } from '../base/files.js';
import type { Agent, State } from '../model/report.js';
import type { WithAnnouncements } from '../model/same-agent.js';
import { overclaims } from '../model/tiers.js';
import { protocolOf } from '../protocols/index.js';
import type { FoundAgent } from '../store/search/search.js';
import { clipped, shown } from './shown.js';
import { painter, type Style, type Terminal } from './terminal.js';

const STATE_LOOKS: Record<State, [string, Style]> = {
  verified: ['verified by DNS', 'dim'],
  unverified: ['found by URL alone', 'yellow'],
  pending: ['could not be checked again', 'magenta'],
  failed: ['publisher failed or vanished', 'red'],
};

/** For a protocol that can do without a DNS record. */
const PATH_WORDS: Record<'recordless' | 'optional', Partial<Record<State, string>>> = {
  recordless: { verified: 'verified by its well-known path', unverified: "not at its domain's own well-known path" },
  optional: { unverified: 'no DNS record leads to it' },
};

export function stateLookOf({ state, profile }: FoundAgent): [string, Style] {
  const [words, style] = STATE_LOOKS[state];
  const records = protocolOf(profile)?.records;
  if (!records?.every(({ isOptional }) => isOptional)) return [words, style];
  return [PATH_WORDS[records.length > 0 ? 'optional' : 'recordless'][state] ?? words, style];
}

const SEARCH_FORMAT = 1;

export function searchJson(agents: FoundAgent[], more: boolean): string {
  return prettyJson({ format: SEARCH_FORMAT, kind: 'search', more, agents });
}

/** Each other way in which an agent is announced, with what differs there. It holds publishers' text. */
export function otherAnnouncements(agent: Agent & WithAnnouncements): string[] {
  return (agent.announcements ?? []).slice(1).map(({ profile, name, endpoint, provenTier }) => {
    const parts = [
      profile,
      name !== agent.name && `as ${clipped(name, 80)}`,
      provenTier !== agent.provenTier && `(${provenTier})`,
      endpoint !== agent.endpoint && endpoint && `at ${clipped(endpoint, 300)}`,
    ];
    return parts.filter(Boolean).join(' ');
  });
}

/** A few lines for each agent. Each starts with our own words or an indent, never with a publisher's. */
export function searchText(agents: FoundAgent[], terminal: Terminal = {}): string {
  const paint = painter(terminal);
  const line = (text: string): string => clipped(text, (terminal.width ?? 200) - 4);
  const blocks = agents.map((agent, index) => {
    const { name, domain, type, profile, protocols, status, description, capabilities, endpoint, provenTier } = agent;
    const trust = [
      paint(provenTier, provenTier === 'self-declared' ? 'dim' : 'green'),
      overclaims(agent) && paint(`claims ${agent.claimedTier}`, 'yellow'),
      paint(...stateLookOf(agent)),
      status && status !== 'active' && paint(`status: ${clipped(status, 30)}`, 'yellow'),
    ];
    const spoken = protocols.length > 0 ? ` (${protocols.join(', ')})` : '';
    const lines = [
      `${index + 1}. ${paint(shown(domain), 'cyan')}  ${paint(clipped(name || '(no name)', 80), 'bold')}`,
      `trust: ${trust.filter(Boolean).join(', ')}`,
      line(`${profile} ${type}${spoken}${description ? `: ${description}` : ''}`),
      capabilities.length > 0 && line(`can: ${capabilities.join(', ')}`),
      endpoint && `at: ${clipped(endpoint, 500)}`,
      ...otherAnnouncements(agent).map((words) => line(`also: ${words}`)),
    ];
    return `${lines.filter(Boolean).join('\n   ')}\n`;
  });
  return blocks.join('\n');
}
