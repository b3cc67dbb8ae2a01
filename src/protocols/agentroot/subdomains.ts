import { LIMITS } from '../../base/limits.js';
import { isAtOrUnder, normaliseDomain } from '../../base/names.js';
import { quote } from '../../base/secrets.js';
import type { Collection, Staged, Subject } from '../../engine/facts.js';
import { fault, pastLimit } from '../../model/problems.js';
import type { Link } from '../../model/report.js';
import type { Observer } from '../../observe/observer.js';
import { derivedFrom, itemsOf } from '../kit/documents.js';
import { announcementAt } from '../kit/locators.js';
import { PREFIX, RECORD } from './announcement.js';

export interface HintFact extends Staged {
  hint: string;
  name?: string;
}

/** A hint never leads out of the domain, whatever it says. */
function readHint(hint: string, domain: string): HintFact {
  const written = normaliseDomain(hint);
  const isFullName = written !== undefined && isAtOrUnder(written, domain);
  const name = isFullName ? written : written && normaliseDomain(`${written}.${domain}`);
  const expected =
    isFullName && name !== domain ? quote(written.slice(0, -domain.length - 1)) : 'a label, such as "api"';
  const isLabel = !isFullName && name !== undefined && !written?.includes('.');
  const label = isLabel
    ? null
    : fault('not-a-label', `${quote(hint)} is not one label`, { found: quote(hint), expected });
  return { hint, name: name === domain ? undefined : name, stages: { label } };
}

async function withAnnouncement(fact: HintFact, observer: Observer): Promise<HintFact> {
  if (!fact.name) return fact;
  const announcement = await announcementAt(RECORD, fact.name, observer);
  const lacking = announcement.says === 'no' ? fault('no-record', `${PREFIX}.${fact.name} has no record`) : null;
  return {
    ...fact,
    stages: { ...fact.stages, announced: announcement.says === 'unknown' ? announcement.problem : lacking },
  };
}

export async function readSubdomains(
  zones: Subject[],
  domain: string,
  observer: Observer,
): Promise<{ hints: Collection<HintFact>; links: Link[]; omittedLinks: number }> {
  const written = itemsOf(zones, 'subdomains').subjects.filter(({ value }) => typeof value === 'string');
  const subjects = await Promise.all(
    written.slice(0, LIMITS.linksPerNode).map(async (subject) => {
      const fact = readHint(subject.value as string, domain || 'example.invalid');
      return derivedFrom(subject, await withAnnouncement(fact, observer));
    }),
  );
  const omittedLinks = written.length - subjects.length;
  const links = subjects.flatMap(({ value: { hint, name } }): Link[] =>
    name && domain ? [{ kind: 'subdomain', target: name, declared: hint }] : [],
  );
  const gap = omittedLinks > 0 ? pastLimit('linksPerNode', '"subdomains"') : undefined;
  return { hints: { subjects, gap }, links, omittedLinks };
}
