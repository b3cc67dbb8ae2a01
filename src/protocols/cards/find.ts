import { basename } from 'node:path/posix';
import type { Fetched } from '../../observe/fetch.js';
import type { Observer } from '../../observe/observer.js';
import { fetchDeclared } from '../kit/declared.js';
import { documentUrl } from '../kit/locators.js';
import type { Collecting } from '../kit/protocol.js';
import { askPaths, mayHideDocument } from '../kit/published.js';
import { AGENT_CARD, type CardLocator, LOCATORS, MCP_JSON, SERVER_CARD, SKILLS_INDEX } from './locators.js';

export interface Found {
  locator: CardLocator;
  fetched: Fetched;
}

/** What a file is, or a URL that was given in full: going by its name, and then by its content. */
function asNamed(fetched: Fetched): Found {
  const name = basename(fetched.url.replaceAll('\\', '/').replace(/\?.*/s, '')).toLowerCase();
  const value = fetched.document?.value;
  const locator =
    LOCATORS.find(({ path }) => basename(path) === name) ??
    LOCATORS.find(({ recognises }) => recognises(value)) ??
    (name.includes('server-card') ? SERVER_CARD : undefined) ??
    LOCATORS.find(({ resembles }) => resembles?.(value));
  return { locator: locator ?? AGENT_CARD, fetched };
}

/** The documents to judge, and notes on those that a publisher may have meant to be among them. */
export async function findCards({ target, observer, given }: Collecting): Promise<{ found: Found[]; notes: string[] }> {
  if (given) return { found: given.kind === 'document' ? [asNamed(given.fetched)] : [], notes: [] };
  if (target.url && documentUrl(target, AGENT_CARD) === documentUrl(target, SERVER_CARD)) {
    return { found: [asNamed(await fetchDeclared(observer, target.url, SERVER_CARD.fetchOptions))], notes: [] };
  }
  const looks = await askPaths(LOCATORS, target, observer);
  // Publishers copy one card to both of its paths.
  const hasServerCard = looks.some(({ locator, isPublished }) => isPublished && locator === SERVER_CARD);
  const kept = looks
    .filter(({ fetched, isPublished }) => isPublished || mayHideDocument(fetched))
    .filter(({ locator }) => locator !== MCP_JSON || !hasServerCard);
  const notes = looks.flatMap(({ fetched: { url, problem } }) =>
    problem?.reason === 'invalid-json' ? `${url} counts as absent: ${problem.message}` : [],
  );
  const found = kept.map(async ({ locator, fetched: { url } }) => ({
    locator,
    fetched: await fetchDeclared(observer, url, locator.fetchOptions),
  }));
  return { found: await Promise.all(found), notes };
}

const OLDER_PATHS: [string, CardLocator][] = [
  ['/.well-known/agent.json', AGENT_CARD],
  ['/.well-known/skills/index.json', SKILLS_INDEX],
];

/** Documents at the paths that earlier editions gave. */
export async function atOlderPaths(domain: string, observer: Observer): Promise<string[]> {
  const { response } = await observer.fetch(`https://${domain}${AGENT_CARD.path}`);
  if (!response) return [];
  const misses = OLDER_PATHS.map(async ([older, { path, recognises }]) => {
    const { url, document } = await observer.fetchJson(`https://${domain}${older}`);
    return recognises(document?.value) ? [`the document at ${url} is at an older path; serve it at ${path} too`] : [];
  });
  return (await Promise.all(misses)).flat();
}
