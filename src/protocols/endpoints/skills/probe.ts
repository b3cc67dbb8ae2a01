import { LIMITS } from '../../../base/limits.js';
import { parseUrl } from '../../../base/names.js';
import { distinct, remember, sha256, stepsOf, textAt } from '../../../base/values.js';
import type { Collection, FactsOf, Subject } from '../../../engine/facts.js';
import { entriesOf } from '../../../engine/naming.js';
import { servedIn } from '../../../model/document.js';
import { type Problem, pastLimit } from '../../../model/problems.js';
import { STAND_IN_URL } from '../../kit/address.js';
import { derivedFrom, itemsOf } from '../../kit/documents.js';
import type { Collecting, DeclaredEndpoint } from '../../kit/protocol.js';
import { type Listed, listedBy, urlIn } from '../../kit/skill-listings.js';
import { type Group, type Prober, type Surveyed, survey } from '../prober.js';
import { firstBytesOf } from '../said.js';
import { declarersOf, factsFrom, type GivenFile, localSubject, publishedIn, type SubjectsOf } from '../subjects.js';
import type { COLLECTIONS } from './index.js';
import { type DownloadFact, hasFrontMatter, inFile, servesFile } from './rules.js';
import { readSkillMd } from './skill-md.js';

const DIGEST = /^sha256:[0-9a-f]{64}$/i;

async function fetchIndex({ url }: Group<DeclaredEndpoint>, prober: Prober): Promise<Partial<DownloadFact>> {
  const fetched = await prober.getJson(url);
  return { kind: 'index', fetched, firstBytes: fetched.document && firstBytesOf(fetched) };
}

async function fetchFile({ url, members }: Group<Listed>, prober: Prober): Promise<Partial<DownloadFact>> {
  const kind = members.some(({ isSkillMd }) => isSkillMd) ? 'skill-md' : 'other';
  const fetched = await prober.get(url);
  if (kind === 'other' || !fetched.response || servesFile({ url, kind, fetched })) return { kind, fetched };
  return { kind, fetched, firstBytes: firstBytesOf(fetched), skill: await readSkillMd(fetched.response.body) };
}

function fileSubjects({ url, members, subject }: Surveyed<Listed, DownloadFact>): SubjectsOf<typeof COLLECTIONS> {
  const download = { ...subject, entries: distinct(members.map(({ at }) => entriesOf(at))).flat() };
  const seen = download.value;
  const yaml = hasFrontMatter(seen) === null ? seen.skill?.yaml : undefined;
  const document =
    yaml &&
    servedIn(seen.fetched?.evidence.at(-1), {
      value: yaml.value,
      locate: (pointer: string) => inFile(yaml.locate(stepsOf(pointer))),
    });
  const skill = document && { label: url, value: document.value, parent: download, source: { document, pointer: '' } };
  const body = servesFile(seen) ? undefined : seen.fetched?.response?.body;
  const facts = { name: textAt(skill?.value, 'name'), digest: body && `sha256:${sha256(body)}` };
  // A URL shows the skill's folder only in the customary layout.
  const folder = /skills[/\\]([^/\\]+)[/\\]SKILL\.md$/.exec(url)?.[1];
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

type SkillFacts = FactsOf<typeof COLLECTIONS>;

/** The files that an index lists, and its own subjects. */
interface Index {
  listed: Listed[];
  gap?: Problem;
  subjects: SubjectsOf<typeof COLLECTIONS>;
}

function filesOf({ subjects, gap }: Collection, label: string, base?: string): Omit<Index, 'subjects'> {
  const all = subjects.flatMap(listedBy);
  // The cut comes first, since each URL repeats the index's own and the skill's name, however long they are.
  const listed = all
    .slice(0, LIMITS.skillFiles)
    .map((one) => ({ ...one, url: parseUrl(one.url, base)?.href ?? one.url }));
  return { listed, gap: all.length > listed.length ? pastLimit('skillFiles', `the index at ${label}`) : gap };
}

function readIndex(download: Subject<DownloadFact>, base = download.value.fetched?.finalUrl): Index {
  const index = publishedIn(download.value.fetched, download);
  const entries = itemsOf(index, 'skills');
  const links = entries.subjects.map((entry) => derivedFrom(entry, { url: urlIn(entry.value) ?? null }));
  return {
    ...filesOf(entries, download.label, base),
    subjects: { skillDownloads: [download], skillIndexes: index, indexEntries: entries.subjects, indexLinks: links },
  };
}

/** An index that a profile has judged is read once, for its own entries and for the `others` that lead to it. */
function readJudgedIndex(url: string, skills: DeclaredEndpoint[], others: Subject<DownloadFact>[]): Index {
  const declarers = others.flatMap(({ entries = [] }) => entries);
  const subjects = skills.map(({ declaredBy }) => ({
    ...declaredBy,
    entries: [...entriesOf(declaredBy), ...declarers],
  }));
  return {
    ...filesOf({ subjects }, url, url),
    subjects: {
      skillDownloads: others.map((download) => ({ ...download, value: { ...download.value, firstBytes: undefined } })),
      indexLinks: others.flatMap((download) => readIndex(download).subjects.indexLinks ?? []),
    },
  };
}

/** Fetches the files that are declared or that the indexes list, and gives the facts of them all. */
async function withFiles(context: Collecting, read: Index[], direct: Listed[], unread?: Problem): Promise<SkillFacts> {
  const wanted = [...direct, ...read.flatMap(({ listed }) => listed)];
  const files = await survey(context, wanted, { kind: 'skill', limit: 'skillFiles', probe: fetchFile });
  const gap = unread ?? files.gap ?? read.find((index) => index.gap)?.gap;
  const parts = [...read.map(({ subjects }) => subjects), ...files.probed.map(fileSubjects)];
  return factsFrom<typeof COLLECTIONS>(parts, 'skillDownloads', gap);
}

export async function collectSkills(context: Collecting, endpoints: DeclaredEndpoint[]): Promise<SkillFacts> {
  const declared = (wanted: string): DeclaredEndpoint[] =>
    endpoints.filter(({ kind, isJudged }) => kind === wanted && !isJudged);
  const indexes = await survey(context, declared('skills-index'), { kind: 'skills-index', probe: fetchIndex });
  const downloads = indexes.probed.map(({ members, subject }) => ({ ...subject, entries: declarersOf(members) }));
  const judged = new Map<string, DeclaredEndpoint[]>();
  for (const skill of endpoints.filter(({ isJudged }) => isJudged)) remember(judged, skill.url, () => []).push(skill);
  const placeOf = ({ value }: Subject<DownloadFact>): string => value.fetched?.finalUrl ?? '';
  const read = [
    ...downloads.filter((download) => !judged.has(placeOf(download))).map((download) => readIndex(download)),
    ...[...judged].map(([url, skills]) =>
      readJudgedIndex(
        url,
        skills,
        downloads.filter((one) => placeOf(one) === url),
      ),
    ),
  ];
  const direct = declared('skill-md').map(({ url, declaredBy }): Listed => ({ url, isSkillMd: true, at: declaredBy }));
  return withFiles(context, read, direct, indexes.gap);
}

export async function collectSkillFile(context: Collecting, { as, fetched }: GivenFile): Promise<SkillFacts> {
  const seen = { fetched, firstBytes: firstBytesOf(fetched) };
  if (as === 'skills-index') {
    return withFiles(
      context,
      [readIndex(localSubject(context, fetched, { ...seen, kind: 'index' }), STAND_IN_URL)],
      [],
    );
  }
  const skill = await readSkillMd(fetched.response?.body ?? Buffer.of());
  const subject = localSubject(context, fetched, { ...seen, kind: 'skill-md' as const, skill });
  const { url } = fetched;
  const subjects = fileSubjects({ url, members: [{ url, isSkillMd: true, at: subject }], subject });
  return factsFrom<typeof COLLECTIONS>([subjects], 'skillDownloads');
}
