import { textAt } from '../../base/values.js';
import type { Subject } from '../../engine/facts.js';
import { fault, type Problem } from '../../model/problems.js';
import type { Fetched } from '../../observe/fetch.js';
import type { Endpoint, ListName } from './manifest.js';
import { problemIn, type ReplyFact } from './replies.js';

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

export interface Walk {
  /** The endpoint as declared, with no parameters. */
  front: Page;
  /** The front page, each page that had items, and one that should have had but failed. */
  pages: Page[];
  items: Item[];
  /** Why some items may be missing. */
  gap?: Problem;
}

export interface ListedResource extends Item {
  type: ListName;
  name?: string;
  gaid?: string;
  did?: string;
}

export interface List extends Omit<Walk, 'items'> {
  type: ListName;
  endpoint: Endpoint;
  resources: ListedResource[];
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
