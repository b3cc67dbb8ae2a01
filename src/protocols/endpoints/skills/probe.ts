import { LIMITS } from '../../../base/limits.js';
import { parseUrl } from '../../../base/names.js';
import { distinct, sha256, textAt } from '../../../base/values.js';
import type { Facts, Staged, Subject } from '../../../engine/facts.js';
import { entriesOf } from '../../../engine/naming.js';
import { looksLikeHtml } from '../../../model/document.js';
import { fault, type Problem, pastLimit } from '../../../model/problems.js';
import type { Fetched } from '../../../observe/fetch.js';
import { derivedFrom, itemsOf } from '../../kit/documents.js';
import type { Collecting, DeclaredEndpoint } from '../../kit/protocol.js';
import { type Group, type Probed, type Prober, survey } from '../prober.js';
import { BYTE_ORDER_MARK, documentProblem } from '../refusals.js';
import { declarersOf, factsFrom, publishedIn } from '../subjects.js';
import { type Listed, listedBy, urlIn } from './listings.js';
import { readSkillMd, type SkillMd } from './skill-md.js';

interface Download extends Staged {
  fetched?: Fetched;
  skill?: SkillMd;
}

const DIGEST = /^sha256:[0-9a-f]{64}$/i;

function webPageIn({ finalUrl, response }: Fetched): Problem | undefined {
  // Markdown may open with a comment or a tag, so the label has to agree, unless the text is a whole page.
  const start = response?.body.toString('utf8', 0, 500) ?? '';
  const isPage =
    /^\s*<(?:!doctype\s+html|html)/i.test(start) ||
    (looksLikeHtml(start) && /html/.test(response?.headers['content-type'] ?? ''));
  if (!isPage) return undefined;
  const cause = /\/blob\//.test(finalUrl)
    ? "a code host's view of the file; link to the raw file"
    : 'probably a catch-all route';
  return fault('html-page', `this is an HTML page, ${cause}`);
}

async function fetchIndex({ url }: Group<DeclaredEndpoint>, prober: Prober): Promise<Download> {
  const address = prober.addressProblem(url);
  if (address) return { stages: { address } };
  const fetched = await prober.getJson(url);
  const bom = fetched.document && (fetched.document.hasBom ? BYTE_ORDER_MARK : null);
  return { fetched, stages: { address: null, served: documentProblem(fetched, 'HTTP') ?? null, bom } };
}

async function fetchFile({ url, members }: Group<Listed>, prober: Prober): Promise<Download> {
  const address = prober.addressProblem(url);
  if (address) return { stages: { address } };
  const isSkillMd = members.some((listed) => listed.isSkillMd);
  const fetched = await prober.get(url);
  const mayBePage = !isSkillMd && /\.html?$/i.test(url);
  const served = documentProblem(fetched, 'HTTP') ?? (mayBePage ? undefined : webPageIn(fetched));
  if (served || !fetched.response) return { stages: { address: null, served } };
  const skill = isSkillMd ? await readSkillMd(fetched.response.body) : undefined;
  const read = skill && { bom: skill.hasBom ? BYTE_ORDER_MARK : null, 'front-matter': skill.problem ?? null };
  return { fetched, skill, stages: { address: null, served: null, ...read } };
}

function downloadSubject({ url, seen, evidence }: Probed<unknown, Download>, entries: string[]): Subject {
  return { label: url, value: { url, stages: seen.stages }, evidence, entries };
}

function fileSubjects(probed: Probed<Listed, Download>): Record<string, Subject[]> {
  const { url, members, seen } = probed;
  const download = downloadSubject(probed, distinct(members.map(({ at }) => entriesOf(at))).flat());
  const document = seen.skill?.frontMatter;
  const skill = document && { label: url, value: document.value, parent: download, source: { document, pointer: '' } };
  const body = seen.fetched?.response?.body;
  const facts = {
    name: textAt(skill?.value, 'name'),
    digest: body && `sha256:${sha256(body)}`,
  };
  // A URL shows the skill's folder only in the customary layout.
  const folder = /skills\/([^/]+)\/SKILL\.md$/.exec(url)?.[1];
  return {
    skillDownloads: [download],
    skillTexts: seen.skill ? [derivedFrom(download, { lines: seen.skill.lines })] : [],
    skills: skill ? [skill] : [],
    skillListings: members.map(({ at, name = folder, digest = '' }) => ({
      label: at.label,
      source: at.source,
      entries: entriesOf(at),
      parent: skill ?? download,
      value: { ...facts, listedName: name, listedDigest: DIGEST.test(digest) ? digest.toLowerCase() : undefined },
    })),
  };
}

export async function collectSkills(context: Collecting, endpoints: DeclaredEndpoint[]): Promise<Facts> {
  const declared = (wanted: string): DeclaredEndpoint[] => endpoints.filter(({ kind }) => kind === wanted);
  const indexes = await survey(context, declared('skills-index'), { kind: 'skills-index', probe: fetchIndex });
  const read = indexes.probed.map((probed) => {
    const download = downloadSubject(probed, declarersOf(probed.members));
    const index = publishedIn(probed.seen.fetched, download);
    const { subjects: entries, gap } = itemsOf(index, 'skills');
    const all = entries.flatMap(listedBy);
    // The cut comes first, since each URL repeats the index's own and the skill's name, however long they are.
    const listed = all
      .slice(0, LIMITS.skillFiles)
      .map((one) => ({ ...one, url: parseUrl(one.url, probed.seen.fetched?.finalUrl)?.href ?? one.url }));
    const links = entries.map((entry) => derivedFrom(entry, { url: urlIn(entry.value) ?? null }));
    return {
      listed,
      gap: all.length > listed.length ? pastLimit('skillFiles', `the index at ${probed.url}`) : gap,
      subjects: { skillDownloads: [download], skillIndexes: index, indexEntries: entries, indexLinks: links },
    };
  });

  const direct = declared('skill-md').map(({ url, declaredBy }): Listed => ({ url, isSkillMd: true, at: declaredBy }));
  const wanted = [...direct, ...read.flatMap(({ listed }) => listed)];
  const files = await survey(context, wanted, { kind: 'skill', limit: 'skillFiles', probe: fetchFile });
  return factsFrom([...read.map(({ subjects }) => subjects), ...files.probed.map(fileSubjects)], {
    skillDownloads: indexes.gap ?? files.gap ?? read.find(({ gap }) => gap)?.gap,
  });
}
