import { textAt } from '../../base/values.js';
import type { Subject } from '../../engine/facts.js';
import { fault, type Problem } from '../../model/problems.js';
import type { Fetched } from '../../observe/fetch.js';
import { problemIn, type ReplyFact } from './replies.js';

export const KINDS = { skills: 'Skill', agents: 'Agent', tools: 'Tool' } as const;
export type ListName = keyof typeof KINDS;
export const LIST_NAMES = Object.keys(KINDS) as ListName[];

export interface Endpoint {
  /** Absolute. */
  url: string;
  subject: Subject;
}

export interface DuadpNode {
  /** Each URL under which the manifest was served: the one asked for, then any that it redirected to. */
  manifestUrls: string[];
  manifest: Subject;
  declared: Subject<{ key: string; url: string; isList: boolean }>[];
  /** By their keys in the manifest. One that is no web URL is left out. */
  endpoints: Map<string, Endpoint>;
  /** From `identity.did` and `node_id`. */
  dids: string[];
}

export const LARGEST_PAGE = 100;
export const NONSENSE_SEARCH = 'zzzzqqqqzzzz';

export interface Page {
  fetched: Fetched;
  reply: Subject<ReplyFact>;
  /** Its JSON. */
  envelope?: Subject;
  /** Not set unless `data` is an array. */
  items?: unknown[];
  total?: number;
  limit?: number;
}

export interface Item {
  subject: Subject;
  page: Page;
}

export interface ListedResource extends Item {
  type: ListName;
  name?: string;
  gaid?: string;
  did?: string;
}

export interface List {
  type: ListName;
  endpoint: Endpoint;
  /** The endpoint as declared, with no parameters. */
  front: Page;
  /** The front page, each page that had items, and one that should have had but failed. */
  pages: Page[];
  resources: ListedResource[];
  /** Why some items may be missing. */
  gap?: Problem;
  /** Once probed: it is a file on a web server, which need not page, filter or word its errors. */
  isStatic?: boolean;
}

/** What tells one item from another when counters inside it move between two requests. */
export function keyOf(item: unknown): string {
  const name = textAt(item, 'metadata', 'name');
  const id = [name, textAt(item, 'metadata', 'version'), textAt(item, 'metadata', 'uri')];
  return JSON.stringify(name === undefined ? [item] : id);
}

/** The lists that are served by a program. */
export function answeringQueries(lists: List[]): List[] {
  return lists.filter(({ front, isStatic }) => front.items && !isStatic);
}

/** Why a page gave no items. */
export function unreadable({ fetched, items }: Pick<Page, 'fetched' | 'items'>): Problem | undefined {
  return items ? undefined : (problemIn(fetched) ?? fault('missing', 'the reply has no "data" array'));
}
