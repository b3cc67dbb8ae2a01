import { parentOf } from '../../base/names.js';
import { distinct } from '../../base/values.js';
import type { Agent } from '../../model/report.js';

const LETTERS = { capability: 'c', protocol: 'p', profile: 'f', type: 't', under: 'd', status: 's' };

/** What an entry can be filtered by, spelt as one token of `entry_tags`. Case is ignored. */
export function tag(kind: keyof typeof LETTERS, value: string): string {
  const escaped = value.toLowerCase().replace(/[^a-z0-9.-]/g, (unit) => `_${unit.charCodeAt(0).toString(16)}_`);
  return LETTERS[kind] + escaped;
}

/** With a space on each side of each tag, so that `instr` finds whole ones. */
export function tagsOf({ profile, type, protocols, capabilities, status = 'active' }: Agent, domain: string): string {
  const tags = [
    tag('profile', profile),
    tag('type', type),
    tag('status', status),
    ...[profile, ...protocols].map((protocol) => tag('protocol', protocol)),
    ...capabilities.map((capability) => tag('capability', capability)),
  ];
  for (let name = domain; name !== ''; name = parentOf(name)) tags.push(tag('under', name));
  return ` ${distinct(tags).join(' ')} `;
}
