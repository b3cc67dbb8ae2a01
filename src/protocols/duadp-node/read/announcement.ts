import { normaliseDomain, spellingOf } from '../../../base/names.js';
import { member } from '../../../base/values.js';
import type { Observer } from '../../../observe/observer.js';
import { type DnsAnswer, joinedTexts } from '../../kit/dns.js';
import { documentUrl, findTxt, pointersIn } from '../../kit/locators.js';
import type { Collecting, Reading } from '../../kit/protocol.js';
import { isMeantAsDuadp, looksLikeManifest, MANIFEST, RECORD, readTxt, WELL_KNOWN } from '../announcement.js';
import type { Subjects } from '../collections.js';

/** Where a target's manifests are, and what DNS has to do with it. */
export interface NodeAnnouncement extends Pick<Reading, 'backing' | 'ignored'> {
  answer?: DnsAnswer;
  records: Subjects<'txt'>;
  /** Each manifest's URL, with the record that gives it. */
  manifests: Map<string, Subjects<'txt'>[number] | undefined>;
}

export async function readAnnouncement(context: Collecting): Promise<NodeAnnouncement> {
  const { target, given } = context;
  const ownUrl = documentUrl(target, MANIFEST);
  const unannounced: NodeAnnouncement = { records: [], manifests: new Map([[ownUrl, undefined]]) };
  if (target.url && !normaliseDomain(target.host)) return unannounced;

  const { answer, records: meant, ignored } = await findTxt(RECORD, target.host, context);
  const records = meant
    .map(({ text, strings: _, ...place }) => ({
      ...place,
      value: readTxt(text, given?.kind === 'txt' ? given.misplaced : undefined),
    }))
    .filter(({ value }) => !target.url || spellingOf(value.url ?? '') === ownUrl);
  if (target.url && records.length === 0) return { ...unannounced, backing: { problem: answer.subject.unseen } };

  const pointers = pointersIn(records, ({ url }) => url);
  const manifests = pointers.size === 0 && answer.usable ? unannounced.manifests : pointers;
  return { answer, records, manifests, ignored };
}

/** What the protocol's former name and its website's documentation lead people to publish. */
export async function olderDialects(domain: string, observer: Observer): Promise<string[]> {
  const [former, website] = [`https://${domain}/.well-known/uadp.json`, `https://${domain}/.well-known/duadp`];
  const [record, formerFile, websiteFile] = await Promise.all([
    observer.lookUp(`_uadp.${domain}`, 'TXT'),
    observer.fetchJson(former),
    observer.fetchJson(website),
  ]);
  const served = websiteFile.document?.value;
  const signs: [isSeen: boolean, note: string][] = [
    [
      joinedTexts(record).some(isMeantAsDuadp),
      `_uadp.${domain} has a TXT record of UADP, an older dialect: the name is now ${RECORD.prefix}, and the tag v=duadp1`,
    ],
    [
      looksLikeManifest(formerFile.document?.value),
      `${former} is a manifest of UADP, an older dialect: the path is now ${WELL_KNOWN}`,
    ],
    [
      looksLikeManifest(served) || (member(served, 'protocol') !== undefined && member(served, 'node') !== undefined),
      `${website} is in an older dialect, that of the protocol's website: clients ask for ${WELL_KNOWN}`,
    ],
  ];
  return signs.flatMap(([isSeen, note]) => (isSeen ? note : []));
}
