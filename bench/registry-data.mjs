import { gzipSync } from 'node:zlib';
import { formatTime } from '../dist/base/time.js';
import { openForWriting } from '../dist/store/file.js';
import { storeCheck } from '../dist/store/registry/checks.js';
import { statementsOf } from '../dist/store/statements.js';

export const ENTRIES_EACH = 10;
const ORIGINALS = 2000;
const VOCABULARY = 50_000;

/** The same numbers in every run. */
export function randomFrom(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

/** The word of this rank. The nth is about a nth as common as the first, as in a language. */
export const wordAt = (rank) => `w${rank}x`;
export const domainAt = (index) => `publisher-${Math.floor(index / ORIGINALS)}-${index % ORIGINALS}.example`;

const REPORT = gzipSync('{}').toString('base64');

/** A passing audit. A fifth of publishers sign their entries, one in 20 has no DNS behind it, and one in 20 fails. */
function visitOf(index, random, at) {
  const domain = domainAt(index);
  const word = (among = VOCABULARY) => wordAt(Math.floor(among ** random()));
  const isSigned = index % 5 === 0;
  const profile = isSigned ? 'duadp' : 'agentroot';
  const state = { 1: 'unverified', 2: 'failed' }[index % 20] ?? 'verified';
  const verdict = state === 'failed' ? 'fail' : 'pass';
  const tier = isSigned ? 'org-verified' : 'self-declared';
  const agents = Array.from({ length: ENTRIES_EACH }, (_, position) => {
    const name = `${word()}-${position}`;
    return {
      ...{
        profile,
        name,
        identity: isSigned ? `did:web:${domain}:${name}` : name,
        type: position % 2 ? 'mcp' : 'agent',
      },
      ...{ description: Array.from({ length: 10 }, () => word()).join(' '), endpoint: `https://${domain}/${name}` },
      ...{ capabilities: [word(2000), word(2000)], protocols: [position % 2 ? 'mcp' : 'a2a'] },
      ...{ claimedTier: tier, provenTier: tier, provenUntil: isSigned ? formatTime(at + 1e10) : undefined },
    };
  });
  const published = {
    entries: agents.map(({ name, type, description, endpoint }) =>
      JSON.stringify({ id: name, type, description, endpoint }),
    ),
    documents: [{ profile, url: `https://${domain}/agents.json`, frame: JSON.stringify({ domain }) }],
  };
  const profiles = [{ id: profile, verdict, state, domain, anchored: state !== 'unverified', omittedLinks: 0 }];
  const audit = {
    profiles,
    agents,
    published,
    problems: [],
    links: [],
    expiries: [],
    containsSecrets: false,
    report: REPORT,
  };
  return { verdict, at, audit };
}

const COPIED = [
  'targets',
  'history',
  'reports',
  'profiles',
  'agents',
  'published',
  'documents',
  'listings',
  'schedule',
  'standings',
  'profile_standings',
  'entries',
];

/** SQL for a column in copy `@copy` of a row: ids move up, and domains get another name. */
function copyOf({ name, type }) {
  if (['id', 'target', 'agent', 'entries', 'indexed'].includes(name)) return `${name} + @copy * @step`;
  if (name === 'crawl') return 'crawl - @copy * @step';
  if (name === 'permalink') return 'lower(hex(randomblob(12)))';
  return type === 'TEXT' ? `replace(${name}, 'publisher-0-', 'publisher-' || @copy || '-')` : name;
}

/**
 * Stores made-up results as the registry stores its checks. That takes 2 ms each, so those past the first 2,000 are
 * copies under other names. Returns how many publishers there are.
 */
export function fillIndex(path, wanted) {
  const { db, close } = openForWriting(path);
  db.exec('PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF; PRAGMA cache_size = -1000000; BEGIN');
  const sql = statementsOf(db);
  const random = randomFrom(1);
  const originals = Math.min(wanted, ORIGINALS);
  for (let index = 0; index < originals; index++) {
    storeCheck(sql, { name: domainAt(index), wasSubmitted: false }, visitOf(index, random, Date.now()), []);
  }
  const copies = Math.round(wanted / originals);
  for (const table of COPIED) {
    const columns = db.pragma(`table_info(${table})`).map(copyOf);
    db.exec(`CREATE TEMP TABLE original AS SELECT * FROM ${table}`);
    const insert = db.prepare(
      `INSERT INTO ${table} SELECT ${columns} FROM original ${table === 'entries' ? 'ORDER BY place, id' : ''}`,
    );
    for (let copy = 1; copy < copies; copy++)
      insert.run({ copy: BigInt(copy), step: BigInt(originals * ENTRIES_EACH) });
    db.exec('DROP TABLE original');
  }
  db.exec('COMMIT');
  close();
  return originals * copies;
}
