import { type Nginx, startNginx } from './nginx.js';
import { startNsd, zoneText } from './nsd.js';

export const SALES_HOST = 'www.sales.test';

const LONG_PAGE = `<!doctype html>\n<title>Shop</title>\n${'<p>A fine thing, at a fine price.</p>\n'.repeat(55_000)}`;

export interface Sites {
  nginx: Nginx;
  /** The network flags that lead to them. Rate limits are left as they are. */
  flags: string[];
  stop(): Promise<void>;
}

export interface SitesPlan {
  /** The address of the nth, in 127/8. */
  addressOf?(index: number): string;
  /** By `host/path`. */
  files?: Record<string, string>;
  directives?: string;
}

export function namesOf(kind: string, count: number): string[] {
  return Array.from({ length: count }, (_, index) => `${kind}${index}.crawl.test`);
}

/**
 * Sites with an address and no other record, on NSD and nginx. Where it has no file, one named `parked…` redirects to
 * the sales host, one named `shop…` gives 2 MB of HTML, and any other gives 404.
 */
export async function startSites(domains: string[], plan: SitesPlan = {}): Promise<Sites> {
  const { addressOf = () => '127.0.0.1', files, directives = '' } = plan;
  const records = [...domains, SALES_HOST].map((domain, index) => `${domain}. A ${addressOf(index)}`);
  const nsd = await startNsd({ test: zoneText('test', records.join('\n')) });
  const nginx = await startNginx({
    names: ['*.crawl.test', SALES_HOST],
    files: { 'long.html': LONG_PAGE, [`${SALES_HOST}/buy`]: '<!doctype html><title>For sale</title>', ...files },
    addresses: records.map((_, index) => addressOf(index)),
    directives: `${directives}
      location / { try_files $uri @other; }
      location @other {
        if ($host ~ ^parked) { return 302 https://${SALES_HOST}/buy?domain=$host; }
        if ($host !~ ^shop) { return 404; }
        root www;
        try_files /long.html =500;
      }`,
  });
  return {
    nginx,
    flags: ['--resolver', nsd.address, '--ca', nginx.caFile, '--connect-to', nginx.connectTo, '--allow-private'],
    stop: async () => void (await Promise.all([nsd.stop(), nginx.stop()])),
  };
}
