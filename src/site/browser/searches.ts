import { hostIn, stemsIn, type Term, type TermKind, term, verdictTerm, withParents, wordsIn } from '../search/terms.js';
import type { ListIndex, Query } from './list-index.js';

/** The fields of the form that are filled in. */
export type Asked = Record<string, string>;

export interface Found {
  rows: number[];
  /** The notes of the page that apply, each with the text for its slots. */
  notes: Record<string, string | false | undefined>;
}

export type Search = (index: ListIndex, asked: Asked, checks: HTMLOptionElement[]) => Promise<Found>;

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;

const filtersIn = (asked: Asked, kinds: TermKind[]): Term[] =>
  kinds.flatMap((kind) => (asked[kind] ? term(kind, asked[kind]) : []));

const withoutWww = (host: string): string => host.replace(/^www\.(?=.*\.)/, '');

/** The order of `assay search`, in whole points, so that how well the words match can only break a tie. */
const TRUST_POINTS: [Query, number][] = [
  ['is:failed', -9],
  ['tier:audited', 3],
  ['tier:org-verified', 3],
  ['is:unverified', -1],
  ['is:pending', -2],
];

/** The parts of a word such as `text-to-speech` must come in that order. */
function wordQuery(stems: string[]): Query {
  return stems.length > 1 ? { phrase: stems } : term('word', stems.join());
}

/** The filters are those of `assay search`. */
export const searchAgents: Search = async (index, asked) => {
  const { q = '', domain, failed } = asked;
  const host = hostIn(q);
  const words = q
    .split(/\s+/)
    .map(stemsIn)
    .filter(({ length }) => length > 0);
  const stems = words.flat();
  const all: Query[] = [
    ...filtersIn(asked, ['capability', 'protocol', 'type', 'tier']),
    ...(domain ? [term('under', hostIn(domain) ?? domain)] : []),
    ...words.map(wordQuery),
    ...(q && stems.length === 0 ? [{ any: [] }] : []),
  ];
  const [sound, unsound, repeats] = await Promise.all([
    index.find({ all: [...all, { any: ['is:verified', 'is:unverified', 'is:pending'] }] }),
    index.find({ all: [...all, 'is:failed'] }),
    index.find('is:repeat'),
  ]);
  // An agent's entries are next to each other, best first, and the first that matches stands for it.
  const agentsIn = (rows: number[]): number[] =>
    rows
      .sort((a, b) => a - b)
      .filter((row, at) => {
        let before = row;
        while (repeats.has(before)) if (--before === rows[at - 1]) return false;
        return true;
      });
  const everyone = agentsIn([...sound, ...unsound]);
  const rows = failed ? everyone : agentsIn([...sound]);
  const left = everyone.length - rows.length;
  const preferred = stems.map((stem): [Query, number] => [term('main', stem), 1 / (stems.length + 1)]);
  return {
    rows: await index.sorted(rows, [...TRUST_POINTS, ...preferred]),
    notes: { failed: left > 0 && counted(left, 'more agent'), domain: host, none: rows.length === 0 && !host && q },
  };
};

/** The text is a domain or a URL, a check's id or words of its title, or words of a name or of what its agents do. */
export const searchPublishers: Search = async (index, asked, checks) => {
  const { q = '', verdict, protocol } = asked;
  const all: Query[] = filtersIn(asked, ['protocol', 'tier', 'check']);
  if (verdict) all.push(verdictTerm(verdict, protocol));
  if (!q) return { rows: await index.sorted(await index.find({ all }), []), notes: {} };

  const host = checks.some(({ value }) => value === q) ? undefined : hostIn(q);
  const words = wordsIn(q);
  const stems = stemsIn(q);
  const byName: Query = host
    ? { any: [term('start', host), term('under', host), ...withParents(host).map((name) => term('host', name))] }
    : { all: words.map((word) => term('start', word)) };
  const inAny = (word: string): Query => ({ any: [term('start', word), term('word', stemsIn(word).join())] });
  const titled = checks.filter(({ value, text }) => {
    const own = stemsIn(text);
    return value === q || (stems.length > 0 && stems.every((stem) => own.includes(stem)));
  });
  const byCheck = titled.map(({ value }) => term('check', value));
  all.push({ any: [byName, ...(host ? [] : [{ all: words.map(inAny) }, ...byCheck])] });

  const exact: Query = { any: host ? [term('host', host), term('host', withoutWww(host))] : [] };
  const [rows, named] = await Promise.all([index.find({ all }), index.find(exact)]);
  return {
    rows: await index.sorted(rows, [
      ['is:former', -3],
      [exact, 1],
      [byName, 1],
    ]),
    notes: {
      unknown: named.size === 0 && host && withoutWww(host),
      filtered: named.size > 0 && rows.size === 0 && host,
      checks: rows.size > 0 && titled.map(({ text }) => `“${text}”`).join(', '),
      none: rows.size === 0 && !host && q,
    },
  };
};
