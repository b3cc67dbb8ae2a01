import { distinct, listAt, member, textAt, textsAt } from '../../../base/values.js';
import type { Subject } from '../../../engine/facts.js';
import { firstName } from '../../../engine/naming.js';
import { plainEntry } from '../../kit/entries.js';
import type { DeclaredEndpoint, Entry } from '../../kit/protocol.js';
import type { AgentRootTxt } from './txt.js';

function protocolsOf(record: unknown): string[] {
  const type = textAt(record, 'type');
  if (type === 'agent') return [textAt(record, 'protocol') ?? 'a2a'];
  return type === 'mcp' || type === 'a2a' ? [type] : textsAt(record, 'protocols');
}

const toolsOf = (record: unknown): string[] => listAt(record, 'tools').flatMap((tool) => textAt(tool, 'name') ?? []);

/** Where a record may say that it leads, in order of preference. */
const PLACES = ['endpoint', 'index', 'skill_md', 'skill_md_url'];

/** A record with no `id` or `name` is known by where it leads. */
function nameOf(record: unknown): string[] {
  return firstName(...['id', 'name', ...PLACES].map((field) => textAt(record, field)));
}

export function entryAt(zone: unknown, [list, index]: string[]): string[] | undefined {
  return list === 'records' && index !== undefined ? nameOf(member(zone, list, index)) : undefined;
}

/** The name of a TXT record that describes an entry, or was meant to. Its text stands in for a name that it lacks. */
export function inlineName({ text, mode, fields }: AgentRootTxt): string[] | undefined {
  if (mode === 'pointer' || (!mode && !/\b(?:type|skill|name)\s*=/i.test(text))) return undefined;
  return firstName(...nameOf(fields), fields.skill, text);
}

/** Inline records have no `id`, and inline skills no `name`. */
export function entryOf(subject: Subject): Entry[] {
  const { value } = subject;
  const type = textAt(value, 'type');
  if (!type) return [];
  const name = textAt(value, 'id') ?? textAt(value, 'name') ?? type;
  const row = {
    name,
    type: type.toLowerCase(),
    title: textAt(value, 'name'),
    description: textAt(value, 'description'),
    endpoint: PLACES.flatMap((field) => textAt(value, field) ?? [])[0],
    capabilities: distinct([...textsAt(value, 'capabilities'), ...toolsOf(value)]),
    protocols: protocolsOf(value),
  };
  return [plainEntry(subject, row)];
}

export function endpointsOf(declaredBy: Subject): DeclaredEndpoint[] {
  const { value } = declaredBy;
  const at = (kind: DeclaredEndpoint['kind'], field: string, holder = value): DeclaredEndpoint[] => {
    const url = textAt(holder, field);
    return url ? [{ kind, url, declaredBy }] : [];
  };
  switch (textAt(value, 'type')) {
    case 'mcp': {
      const [transport, tools] = [textAt(value, 'transport'), toolsOf(value)];
      return transport === 'stdio' ? [] : at('mcp', 'endpoint').map((endpoint) => ({ ...endpoint, transport, tools }));
    }
    case 'a2a':
      return at('a2a', 'endpoint');
    case 'agent': {
      const services = protocolsOf(value).includes('a2a') ? at('a2a', 'endpoint') : [];
      const [card] = at('a2a-card', 'card');
      return card ? [{ ...card, service: services[0]?.url }] : services;
    }
    case 'skill': {
      const documented = [
        ...at('skills-index', 'index'),
        ...[value, ...listAt(value, 'skills')].flatMap((skill) => at('skill-md', 'skill_md', skill)),
      ];
      return documented.length > 0 ? documented : at('skill-md', 'skill_md_url');
    }
    default:
      return [];
  }
}
