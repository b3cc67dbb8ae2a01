import { fork, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { load } from './http-load.mjs';
import { ASSAY, atLeast, atMost, here, medians, scratchFile, whole } from './measure.mjs';
import { domainAt, ENTRIES_EACH, fillIndex, randomFrom, wordAt } from './registry-data.mjs';

const PUBLISHERS = 100_000;
const LOAD_SECONDS = 600;
const SOUND_PUBLISHERS = 8;
const PAGE = 20;

/** By the rank of the first word, and how many are searched for. */
const WORDS = { common: [10, 20], middling: [300, 200], rare: [3000, 1000] };

const BARE_SEARCH = `SELECT name, title, description, capabilities, domain FROM agent_text WHERE rowid IN (
  SELECT rowid FROM agent_text(?) ORDER BY bm25(agent_text) LIMIT ${PAGE})`;

const random = randomFrom(2);
const lookUpAmong = (publishers) => () => `/api/v1/domains/${domainAt(Math.floor(random() * publishers))}`;
const searchPath = (word) => word && `/api/v1/search?q=${word}&limit=${PAGE}`;

async function startPeer(children, ...args) {
  const child = fork(here('registry-peers.mjs'), args);
  children.push(child);
  return (await once(child, 'message'))[0];
}

async function startServer(children, db, flags) {
  const limits = ['--exempt', '127.0.0.1', '--cooldown', '0'];
  const child = spawn(process.execPath, [ASSAY, 'serve', '--db', db, '--listen', '127.0.0.1:0', ...limits, ...flags], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  children.push(child);
  const origin = await new Promise((resolve, reject) => {
    createInterface(child.stdout).on(
      'line',
      (line) => line.includes('"listening"') && resolve(JSON.parse(line).address),
    );
    child.on('exit', (code) => reject(new Error(`assay serve ended with ${code}`)));
  });
  return { origin, pid: child.pid };
}

/** The resident size of a process and its children. */
function megabytesOf(pid) {
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? [];
  const own = (Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) * 1024) / 1e6;
  return children.reduce((sum, child) => sum + megabytesOf(child), own);
}

async function lookUps({ origin, publishers, rounds, children }) {
  const next = lookUpAmong(publishers);
  const bareOrigin = await startPeer(children, 'bare', await (await fetch(origin + next())).text());
  const rateAt = async (at) => {
    await load(at, next, { seconds: 4, connections: 16 });
    return load(at, next, { seconds: 3, connections: 16 });
  };
  const { ours, bare } = await medians(rounds, { ours: () => rateAt(origin), bare: () => rateAt(bareOrigin) });
  return {
    work: `A domain's look-up among ${whole(publishers)}`,
    measured: `${whole(ours.perSecond)}/s`,
    floor: `a bare Fastify route: ${whole(bare.perSecond)}/s`,
    ...atLeast(ours.perSecond / bare.perSecond, 0.3),
  };
}

async function searches({ origin, db, publishers, rounds }) {
  const file = new Sqlite(db);
  const [query, count] = [file.prepare(BARE_SEARCH), file.prepare('SELECT count(*) FROM agent_text(?)').pluck()];
  const rows = [];
  for (const [kind, [first, length]] of Object.entries(WORDS)) {
    const words = Array.from({ length }, (_, index) => wordAt(first + index));
    const matches = words.reduce((sum, word) => sum + count.get(word), 0) / length;
    const measurements = {
      ours() {
        const left = [...words];
        return load(origin, () => searchPath(left.shift()), { connections: 2 });
      },
      bare() {
        const start = performance.now();
        for (const word of words) query.all(word);
        return { seconds: (performance.now() - start) / 1000 / length };
      },
    };
    await medians(1, measurements);
    const { ours, bare } = await medians(rounds, measurements);
    rows.push({
      work: `A page of search over HTTP, for a ${kind} word: in ${whole(matches)} of ${whole(publishers * ENTRIES_EACH)} entries`,
      measured: `${whole(1 / ours.seconds)}/s`,
      floor: `the bare FTS5 query: ${whole(1 / bare.seconds)}/s`,
      ...atLeast(bare.seconds / ours.seconds, 0.5),
    });
  }
  file.close();
  return rows;
}

async function lookUpsUnderSearches({ origin, publishers }) {
  const [first, length] = WORDS.common;
  const paced = () => load(origin, lookUpAmong(publishers), { seconds: 5, pause: 1 });
  const idle = await paced();
  const common = () => searchPath(wordAt(first + Math.floor(random() * length)));
  const [busy] = await Promise.all([paced(), load(origin, common, { seconds: 5, connections: 2 })]);
  return {
    work: '99th percentile of look-ups during searches for common words',
    measured: `${busy.p99.toFixed(1)} ms`,
    floor: `idle: ${idle.p99.toFixed(1)} ms`,
    ratio: (busy.p99 / idle.p99).toFixed(2),
  };
}

/** Submits each domain again and again while `work` lasts, and tells it which have had no audit yet. Its result comes with how many audits there were. */
async function whileAuditing(origin, domains, work) {
  let [isOver, audits] = [false, 0];
  const unaudited = new Set(domains);
  const standingOf = async (domain) => (await fetch(`${origin}/api/v1/domains/${domain}`)).json();
  const keepSubmitting = async (domain) => {
    for (; !isOver; audits++) {
      const { report } = await standingOf(domain);
      const headers = { 'content-type': 'application/json' };
      const reply = await fetch(`${origin}/api/submit`, { method: 'POST', headers, body: JSON.stringify({ domain }) });
      const text = await reply.text();
      if (reply.status === 429 || reply.status >= 500) throw new Error(text);
      while ((await standingOf(domain)).report === report) await sleep(100);
      const { verdict } = await standingOf(domain);
      if (verdict !== (domain === 'hostile.test' ? 'fail' : 'pass')) throw new Error(`${domain}: ${verdict}`);
      unaudited.delete(domain);
    }
  };
  const working = work(unaudited).finally(() => {
    isOver = true;
  });
  const [result] = await Promise.all([working, ...domains.map(keepSubmitting)]);
  return { ...result, audits };
}

/** The result of `work`, with the server's size in each second of it. */
async function withSizes(pid, work) {
  const sizes = [];
  const timer = setInterval(() => sizes.push(megabytesOf(pid)), 1000);
  return { ...(await work().finally(() => clearInterval(timer))), sizes };
}

async function underAudits({ origin, pid, publishers, seconds }) {
  const lookUp = lookUpAmong(publishers);
  const read = () => (random() < 0.9 ? lookUp() : searchPath(wordAt(WORDS.rare[0] + Math.floor(random() * 1000))));
  const sound = Array.from({ length: SOUND_PUBLISHERS }, (_, index) => `sound-${index}.test`);
  const busy = (domains, { seconds: least, ...settings }) => {
    const end = performance.now() + least * 1000;
    const next = (unaudited) => (performance.now() < end || unaudited.size > 0) && read();
    return whileAuditing(origin, domains, (unaudited) =>
      withSizes(pid, () => load(origin, () => next(unaudited), settings)),
    );
  };

  const { sizes, perSecond, audits } = await busy(sound, { seconds, connections: 4, pause: 1 });
  const fifth = Math.ceil(sizes.length / 5);
  const [middle, last] = [sizes.slice(2 * fifth, 3 * fifth), sizes.slice(-fifth)].map((part) => Math.max(...part));
  const paced = { seconds: 10, pause: 1 };
  const idle = await load(origin, read, paced);
  const hostile = await busy([...sound, 'hostile.test'], paced);
  return [
    {
      work: `99th percentile of reads during ${whole(hostile.audits)} audits, some of a hostile document`,
      measured: `${hostile.p99.toFixed(1)} ms; ${whole(Math.max(...hostile.sizes))} MB`,
      floor: `idle: ${idle.p99.toFixed(1)} ms`,
      ...atMost(hostile.p99 / idle.p99, 5),
    },
    {
      work: `Peak memory of both processes, in ${whole(seconds)} s with ${whole(perSecond)} reads/s and ${whole(audits)} audits`,
      measured: `${whole(Math.max(...sizes))} MB`,
      target: 'at most 400 MB',
      isMet: Math.max(...sizes) <= 400,
    },
    {
      work: 'Its peak in the last fifth of that time',
      measured: `${whole(last)} MB`,
      floor: `the middle fifth: ${whole(middle)} MB`,
      ...atMost(last / middle, 1.1),
    },
  ];
}

/** `seconds` is the length of the load under which memory is watched. */
export async function measureRegistry(settings) {
  const children = [];
  try {
    const flags = await startPeer(children, 'publishers', SOUND_PUBLISHERS);
    const setting = { ...settings, ...(await startServer(children, settings.db, flags)), children };
    return [
      await lookUps(setting),
      ...(await searches(setting)),
      await lookUpsUnderSearches(setting),
      ...(await underAudits(setting)),
    ];
  } finally {
    for (const child of children) child.kill();
  }
}

export function registry({ rounds, scale }) {
  const db = scratchFile();
  const publishers = fillIndex(db, Math.ceil(PUBLISHERS * scale));
  return measureRegistry({ db, publishers, rounds, seconds: Math.max(10, LOAD_SECONDS * scale) });
}
