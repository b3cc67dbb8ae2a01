import { Auditor, AuditStopped } from '../../audit/auditor.js';
import { type AuditOptions, stagingFlags } from '../../audit/options.js';
import { Client, type ClientNews } from '../../badges/practice/client.js';
import { type BadgeRecord, noLedger, type Terms } from '../../badges/practice/ledger.js';
import { BADGES, urlIn } from '../../badges/practice/paths.js';
import { type Practice, type SiteOptions, withPractice } from '../../badges/practice/practice.js';
import { currentOf } from '../../badges/practice/standing.js';
import { messageOf, UsageError } from '../../base/errors.js';
import { parseTarget } from '../../base/target.js';
import { compareText, distinct, remember } from '../../base/values.js';
import type { Report } from '../../model/report.js';
import type { Verdict } from '../../model/verdict.js';
import { Network } from '../../net/network.js';
import { worstVerdict } from '../../render/gate/gate.js';
import { renderHtml } from '../../render/html/page.js';
import { judgeClient, type Strictness } from './judge.js';
import { sitePages } from './pages.js';

export interface CertifyOptions
  extends SiteOptions,
    Strictness,
    Omit<AuditOptions, 'only' | 'skip' | 'at' | 'from' | 'zone'> {
  /** Domains to take on as clients, in a run that names none. */
  clients?: string[];
  revokeFailed?: boolean;
  /** Default, and at most: 90. */
  days?: number;
  /** Ends the run once the audit under way has cleaned up. The site stays as it was. */
  signal?: AbortSignal;
  onClient?(outcome: ClientOutcome): void;
}

export interface ClientOutcome extends ClientNews {
  domain: string;
  /** What `check` makes of it, once the site is served as this run leaves it. */
  verdict: Verdict;
}

/** `reports/certification.schema.json` describes each member. */
export interface Certification {
  format: 1;
  kind: 'certification';
  verdict: Verdict;
  url: string;
  issuer: string;
  staging: boolean;
  clients: ClientOutcome[];
  /** Clients that were revoked by hand, and so not audited. */
  revoked: string[];
  warnings: string[];
}

function domainOf(text: string): string {
  const { name, url } = parseTarget(text);
  if (url) throw new UsageError(`a badge is for a domain, and ${name} is a URL`);
  return name;
}

/** A flag wins. Without one, a client that was not named is held to what it was certified with. */
function termsFor({ profile, require, days }: Terms, earlier: Terms = {}): Terms {
  return { profile: profile ?? earlier.profile, require: require ?? earlier.require, days: days ?? earlier.days };
}

class Round {
  private readonly auditors = new Map<string, Promise<Auditor>>();

  constructor(
    private readonly practice: Practice,
    private readonly network: Network,
    private readonly options: CertifyOptions,
    private readonly isNamed: boolean,
  ) {}

  auditorFor({ profile, require }: Terms): Promise<Auditor> {
    const { ledger } = this.practice;
    // A badge of this issuer that is kept elsewhere must not vouch for its successor either.
    const auditor = this.options.auditor?.filter((did) => did !== ledger.issuer);
    const options = { ...this.options, profile, require, auditor, pendingBadges: urlIn(ledger, BADGES) };
    return remember(this.auditors, JSON.stringify([profile, require]), () => Auditor.create(options));
  }

  private async audit(auditor: Auditor, domain: string): Promise<Report> {
    const { signal } = this.options;
    const transport = this.network.open(domain, { stop: signal });
    const report = await auditor.audit(parseTarget(domain), transport).finally(() => transport.close());
    if (signal?.aborted) throw new AuditStopped(report);
    return report;
  }

  async visit(domain: string, records: BadgeRecord[]): Promise<ClientOutcome> {
    const { practice, options, isNamed } = this;
    const terms = termsFor(options, isNamed ? undefined : records.at(-1)?.terms);
    let client: Client | undefined;
    try {
      const auditor = await this.auditorFor(terms);
      const report = await this.audit(auditor, domain);
      const { revokeFailed } = options;
      client = new Client(practice, records, {
        report,
        suite: auditor.suite,
        terms,
        isNamed,
        revokeFailed,
        render: renderHtml,
      });
      await client.review();
      const { verdict, problems } = judgeClient(client, report, practice.signer, options);
      return { domain, verdict, ...client.news, problems: distinct([...problems, ...client.news.problems]) };
    } catch (error) {
      // Trouble with the site itself, such as a full disk, would meet every client.
      if (error instanceof AuditStopped || (client && error instanceof UsageError)) throw error;
      const problems = [`this tool could not finish: ${messageOf(error)}`];
      return { domain, verdict: 'inconclusive', changes: client?.news.changes ?? [], problems, ending: [], lines: [] };
    }
  }
}

async function goThrough(practice: Practice, named: string[], options: CertifyOptions): Promise<Certification> {
  const { ledger, warnings } = practice;
  const flags = stagingFlags(options);
  if (flags.length > 0 && !ledger.staging) {
    throw new UsageError(
      `with ${flags.join(', ')} it is a staging audit, whose badges need --staging and a site of their own`,
    );
  }
  const byDomain = new Map<string, BadgeRecord[]>((options.clients ?? []).map((text) => [domainOf(text), []]));
  for (const record of ledger.records) remember(byDomain, record.badge.credentialSubject.domain, () => []).push(record);
  const all = [...byDomain.keys()].sort(compareText);
  if (named.length + all.length === 0) throw noLedger(options.site);
  const isRevoked = (records: BadgeRecord[] = []): boolean =>
    records.length > 0 && currentOf(records).every(({ revocation }) => revocation?.byHand);
  const revoked = new Set(named.length > 0 ? [] : all.filter((domain) => isRevoked(byDomain.get(domain))));

  const clients: ClientOutcome[] = [];
  const network = new Network(options);
  try {
    const round = new Round(practice, network, options, named.length > 0);
    // A mistake in the flags is no client's.
    await round.auditorFor(options);
    for (const domain of named.length > 0 ? named : all.filter((one) => !revoked.has(one))) {
      const outcome = await round.visit(domain, byDomain.get(domain) ?? []);
      clients.push(outcome);
      options.onClient?.(outcome);
    }
  } finally {
    network.close();
  }
  if (ledger.records.length > 0) await practice.save(sitePages);
  const { url, issuer, staging } = ledger;
  const verdict = worstVerdict(clients.map((client) => client.verdict));
  const head = { format: 1, kind: 'certification', verdict, url, issuer, staging } as const;
  return { ...head, clients, revoked: [...revoked], warnings: distinct(warnings) };
}

/** Audits, signs and issues into a static site. With no domain, it goes through every client and renews what is due. */
export async function certify(domains: string[], options: CertifyOptions): Promise<Certification> {
  const named = distinct(domains.map(domainOf));
  return withPractice(options, (practice) => goThrough(practice, named, options));
}
