import { normaliseDomain } from '../../../base/names.js';
import { quote } from '../../../base/secrets.js';
import type { Ruling } from '../../../engine/facts.js';
import { fault } from '../../../model/problems.js';
import type { SubdomainFact } from '../read/subdomains.js';

export function oneLabel({ hint, name, domain }: SubdomainFact): Ruling {
  const [written, relative] = [normaliseDomain(hint), name?.slice(0, -domain.length - 1)];
  if (relative && relative === written && !relative.includes('.')) return null;
  const expected = name && name === written ? quote(relative) : 'a label, such as "api"';
  return fault('not-a-label', `${quote(hint)} is not one label`, { found: quote(hint), expected });
}

export function announced({ name, announcement }: SubdomainFact): Ruling {
  if (!announcement) return undefined;
  if (announcement.says === 'unknown') return announcement.problem;
  return announcement.says === 'no' ? fault('no-record', `_agentroot.${name} has no record`) : null;
}
