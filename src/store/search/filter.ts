import { UsageError } from '../../base/errors.js';
import { normaliseDomain } from '../../base/names.js';
import { quote } from '../../base/secrets.js';
import { parseTime } from '../../base/time.js';
import { readTier, TIERS, type Tier } from '../../model/tiers.js';
import { FIRST_FAILED_PLACE, PLACE_NOW, placeOf } from './places.js';
import { tag } from './tags.js';

export interface Wanted {
  /** Words that must all occur in the name, title, description, capabilities or domain. It has no operators. */
  text?: string;
  /** An entry must have every one of these. */
  capability?: string | string[];
  /** What the agent speaks, such as `mcp` or `a2a`, or the profile that it was found through, such as `agentroot`. Of several, any will do. */
  protocol?: string | string[];
  /** The record type: `agent`, `mcp`, `skill` and so on. */
  type?: string;
  /** Only publishers at or under this domain. */
  domain?: string;
  /** The lowest tier that was proven. What an entry claims never counts. */
  minTier?: Tier;
  /** Also give, last, the entries of publishers that failed their audit or have vanished. */
  includeFailed?: boolean;
  /** The RFC 3339 time at which proofs must still hold. Default: now. */
  at?: string;
}

/** What the registry's routes ask for besides. */
export interface Narrowed extends Wanted {
  profile?: string;
  /** Its `status` is `active`, or not given. */
  isActive?: boolean;
}

/** A search as SQL over `entries AS e`. Only the shape of a query is in the text; all that a visitor wrote is in `values`. */
export interface Filter {
  where: string;
  /** No entry in a later place is wanted. */
  lastPlace: number;
  values: { now: number; words: string; tags: string; profile?: string; [name: string]: unknown };
}

const LONGEST_TEXT = 1000;

export function refuse(message: string): never {
  throw new UsageError(message);
}

/** Each word becomes an FTS5 string, so that no operator, column filter or quote in it has a meaning. */
function matchExpression(text: string): string {
  if (text.length > LONGEST_TEXT) refuse(`the search text is over ${LONGEST_TEXT} characters`);
  const words = text.split(/[\s\p{Cc}]+/u).filter(Boolean);
  return [...new Set(words)].map((word) => `"${word.replaceAll('"', '""')}"`).join(' ');
}

export function domainIn(text: string): string {
  return normaliseDomain(text.trim()) ?? refuse(`${quote(text)} is not a domain name`);
}

/** SQL for a column `e.tags`, and the same as an expression for `entry_tags`. */
export function tagFilter({ capability, protocol, type, domain, isActive }: Narrowed) {
  const tags = (kind: Parameters<typeof tag>[0], wanted: string | string[] = []): string[] =>
    [wanted].flat().map((value) => tag(kind, value.trim()));
  const protocols = tags('protocol', protocol);
  const any = protocols.length > 1 ? protocols : [];
  const all = [
    ...tags('capability', capability),
    ...tags('under', domain === undefined ? [] : domainIn(domain)),
    ...tags('type', type),
    ...(any.length > 0 ? [] : protocols),
    ...tags('status', isActive ? 'active' : []),
  ];
  const [first, second, ...rest] = all.map((one) => ` ${one} `);
  const clauses = [
    first && 'instr(e.tags, @first)',
    second && 'instr(e.tags, @second)',
    rest.length > 0 && 'NOT EXISTS (SELECT 1 FROM json_each(@rest) WHERE NOT instr(e.tags, value))',
    any.length > 0 && `EXISTS (SELECT 1 FROM json_each(@any) WHERE instr(e.tags, ' ' || value || ' '))`,
  ];
  return {
    clauses: clauses.filter((clause) => typeof clause === 'string'),
    values: { first, second, rest: JSON.stringify(rest), any: JSON.stringify(any) },
    terms: [...all.map((one) => `"${one}"`), ...(any.length > 0 ? [`("${any.join('" OR "')}")`] : [])],
  };
}

export function filterFor(query: Narrowed): Filter {
  const { text = '', profile, minTier, includeFailed, at } = query;
  const words = matchExpression(text);
  const now =
    at === undefined
      ? Date.now()
      : (parseTime(at) ?? refuse(`${quote(at)} is not an RFC 3339 time, such as 2026-01-31T12:00:00Z`));
  const least = readTier(minTier ?? TIERS[0]) ?? refuse(`${quote(minTier)} is not a tier; use ${TIERS.join(', ')}`);
  const { clauses, values, terms } = tagFilter(query);
  const lastSound = placeOf(least, 2);
  const lastPlace = lastSound + (includeFailed ? FIRST_FAILED_PLACE : 0);
  if (least !== TIERS[0]) clauses.push(`(${PLACE_NOW}) % ${FIRST_FAILED_PLACE} <= ${lastSound}`);
  if (profile !== undefined) {
    clauses.unshift('e.profile = @profile');
    terms.push(`"${tag('profile', profile)}"`);
  }
  return {
    where: [`e.place <= ${lastPlace}`, ...clauses].join(' AND '),
    lastPlace,
    values: { ...values, now, words, profile, tags: terms.join(' AND ') },
  };
}
