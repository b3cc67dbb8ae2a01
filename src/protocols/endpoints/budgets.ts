import { type Problem, unobserved } from '../../observe/problems.js';

const TABLE = {
  endpointsProbed: [25, 'distinct URLs probed of each kind: MCP servers, A2A agents, A2A interfaces, skills indexes'],
  endpointBytes: [2 ** 20, 'bytes in one reply from an endpoint'],
  endpointTimeouts: [2, 'timeouts at one origin, after which its other endpoints of that kind are not probed'],
  endpointValues: [20_000, 'JSON values in one card, index or other document from an endpoint'],
  toolPages: [20, 'pages of tools read from one MCP server'],
  cardSignatures: [4, 'signatures verified on one A2A card'],
  skillFiles: [100, 'SKILL.md files, archives and supporting files fetched'],
  frontMatterBytes: [16 * 1024, 'bytes of front matter in a SKILL.md'],
} as const;

export type LimitName = keyof typeof TABLE;

export const LIMITS = Object.fromEntries(Object.entries(TABLE).map(([name, [value]]) => [name, value])) as Record<
  LimitName,
  number
>;

export function pastLimit(name: LimitName, what: string): Problem {
  const [value, meaning] = TABLE[name];
  return unobserved('limit-exceeded', `${what} is past the limit of ${value.toLocaleString('en-US')} ${meaning}`);
}
