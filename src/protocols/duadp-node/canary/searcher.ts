import { listAt, member, textAt } from '../../../base/values.js';
import type { CanaryReply, Role } from '../../../model/canary.js';
import { fault, type Problem } from '../../../model/problems.js';
import type { Observer } from '../../../observe/observer.js';
import type { CanaryPeer, Probe } from '../../kit/canary.js';
import type { List } from '../lists.js';
import { KINDS } from '../manifest.js';
import { withQuery } from '../replies.js';
import { identityAt, listReply } from './resident.js';

export interface Search extends Probe {
  /** Why the reply is not a list. */
  problem?: Problem;
  /** The copies of the canary's resource that are in it. */
  found: unknown[];
}

interface Manner extends Partial<Omit<Role, 'claims'>> {
  federated?: boolean;
  query?: Record<string, number>;
  timeout?: number;
}

export interface OpenSearch {
  settle(): Promise<void>;
  close(): Promise<Search>;
}

/** Searches one of the node's lists while the canary plays a role. Each search is for a word of its own. */
export class Searcher {
  readonly identity: ReturnType<typeof identityAt>;

  constructor(
    readonly list: List,
    readonly canary: CanaryPeer,
    readonly observer: Observer,
    /** Tells this node's probes from those of another at the same domain. */
    private readonly scope: string,
  ) {
    this.identity = identityAt(canary.url, observer.io);
  }

  tagOf(name: string): string {
    return `assay${this.observer.io.nonce(`${this.scope} ${name}`)}`;
  }

  /** A resource that the search finds. */
  match(name: string, suffix = ''): object {
    const tag = this.tagOf(name) + suffix;
    const uri = `agent://${new URL(this.canary.url).hostname}/${this.list.type}/${tag}`;
    const metadata = { name: tag, version: '1.0.0', description: tag, uri, trust_tier: 'community' };
    return { apiVersion: 'ossa/v0.4', kind: KINDS[this.list.type], metadata, spec: {} };
  }

  /** A list that holds the one match of a search, `times` over. */
  hit(name: string, times = 1): CanaryReply {
    return listReply(Array(times).fill(this.match(name)), this.identity);
  }

  async open(name: string, { federated = true, query, timeout, ...role }: Manner = {}): Promise<OpenSearch> {
    const tag = this.tagOf(name);
    const watch = this.canary.watch(`${this.scope} ${name}`, {
      respond: () => this.hit(name),
      ...role,
      // Applicants under other paths may be the node's peers too.
      claims: ({ method, path }) => method === 'GET' && path.startsWith('/api/') && path.includes(tag),
    });
    const url = withQuery(this.list.endpoint.url, { search: tag, ...(federated && { federated: 'true' }), ...query });
    const fetched = await this.observer.send(url, { timeout });
    const isList = Array.isArray(member(fetched.document?.value, 'data'));
    const problem = fetched.problem ?? (isList ? undefined : fault('not-a-list', 'the reply has no "data"'));
    const found = listAt(fetched.document?.value, 'data').filter((item) => textAt(item, 'metadata', 'name') === tag);
    return {
      settle: watch.settle,
      close: async () => ({ fetched, problem, found, sighting: await watch.close() }),
    };
  }

  async run(name: string, manner?: Manner): Promise<Search> {
    return (await this.open(name, manner)).close();
  }
}
