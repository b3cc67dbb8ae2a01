import { hasAny, isObject, listAt, member, textAt } from '../../base/values.js';
import type { PathLocator } from '../kit/locators.js';

export const MCP_CARD_TYPE = 'application/mcp-server-card+json';

export interface CardLocator extends PathLocator {
  kind: 'a2a' | 'mcp' | 'skills';
}

/** A name and something more. Many an API says as much of itself, at any path. */
function describes(value: unknown, ...details: string[]): boolean {
  const isError = hasAny(value, 'error', 'errors', 'statusCode');
  return !isError && hasAny(value, 'name') && hasAny(value, 'description', 'url', 'endpoint', ...details);
}

/** A name and skills are not enough, as a person's profile has those too. */
function isAgentCard(value: unknown): boolean {
  if (hasAny(value, 'supportedInterfaces', 'preferredTransport', 'defaultInputModes')) return true;
  return hasAny(value, 'skills') && hasAny(value, 'capabilities') && hasAny(value, 'name');
}

function isServerCard(value: unknown): boolean {
  if (textAt(value, '$schema')?.includes('modelcontextprotocol') || isObject(member(value, 'serverInfo'))) return true;
  return hasAny(value, 'serverUrl', 'remotes') ? hasAny(value, 'name') : isBareServerCard(value);
}

const NAMING = ['name', 'title', 'description', 'version', 'websiteUrl'];

/** All that the smallest server cards have. An API may say just this of its package, at any path. */
function isBareServerCard(value: unknown): boolean {
  const isNamespaced = /^[a-z\d.-]+\/[\w.-]+$/i.test(textAt(value, 'name') ?? '');
  return isNamespaced && hasAny(value, 'version') && Object.keys(value as object).every((key) => NAMING.includes(key));
}

function isSkillsIndex(value: unknown): boolean {
  if (/agent-?skills/.test(textAt(value, '$schema') ?? '')) return true;
  const isListing = (skill: unknown): boolean =>
    hasAny(skill, 'digest', 'files', 'skill_md') || textAt(skill, 'type') === 'skill-md';
  return !isAgentCard(value) && listAt(value, 'skills').some(isListing);
}

export const AGENT_CARD: CardLocator = {
  kind: 'a2a',
  path: '/.well-known/agent-card.json',
  recognises: isAgentCard,
  resembles: (value) => describes(value, 'skills', 'capabilities'),
};

export const SERVER_CARD: CardLocator = {
  kind: 'mcp',
  path: '/.well-known/mcp/server-card.json',
  fetchOptions: { headers: { accept: `${MCP_CARD_TYPE}, application/json;q=0.9, */*;q=0.1` } },
  recognises: isServerCard,
  isBare: isBareServerCard,
  resembles: (value) => describes(value, 'version', 'tools', 'transport'),
};

/** This path has no agreed shape, so nothing counts here but what is plainly one server's card. */
export const MCP_JSON: CardLocator = {
  kind: 'mcp',
  path: '/.well-known/mcp.json',
  fetchOptions: SERVER_CARD.fetchOptions,
  hasCommonName: true,
  recognises: isServerCard,
  isBare: isBareServerCard,
};

export const SKILLS_INDEX: CardLocator = {
  kind: 'skills',
  path: '/.well-known/agent-skills/index.json',
  hasCommonName: true,
  recognises: isSkillsIndex,
  resembles: (value) => hasAny(value, 'skills') || listAt(value).some((skill) => describes(skill)),
};

export const LOCATORS = [AGENT_CARD, SERVER_CARD, MCP_JSON, SKILLS_INDEX];
