import type { Failure, Source } from './exchange.js';
import type { Problem } from './problems.js';

/** How an audit was run before deployment. */
export interface Preview {
  source: Source;
  /** The folder or the URL, as it was given. */
  from: string;
  /** Where the domain's DNS came from. */
  dns: 'zone' | 'assumed';
  /** When it was assumed: the records to publish, as lines of a zone file. */
  records?: string[];
}

export const PREVIEW = 'preview';

const CAUSES = {
  tls: 'a preview cannot show TLS',
  dnssec: 'a preview cannot show DNSSEC',
  ttl: 'a preview cannot show TTLs; `assay lint` reads those of a zone file',
  copies: 'a preview has one source, so it cannot compare servers',
  dns: 'the DNS records were assumed; give --zone to check them',
  address: 'the zone file has no SOA record and no address for the domain, so one was assumed',
  delegated: 'the zone file leaves the name to another zone',
  serving: 'a folder has no statuses, headers or media types; give --from a dev server to check them',
  requests: 'a folder answers only requests for files; give --from a dev server to send the others',
};

type Cause = keyof typeof CAUSES;

/** What a preview cannot show is skipped: it neither passes nor fails. */
export function unshown(cause: Cause): Problem {
  return { outcome: 'skipped', reason: PREVIEW, message: CAUSES[cause] };
}

/** The same, in place of a reply. */
export function unanswerable(cause: Cause): { failure: Failure } {
  return { failure: { code: PREVIEW, message: CAUSES[cause] } };
}
