import { audit } from '../../audit/auditor.js';
import { type IssuedBadge, issueBadges } from '../../badges/issue.js';
import { publicForm } from '../../badges/public-forms.js';
import { revokeBadges } from '../../badges/revoke.js';
import { signReport } from '../../badges/sign.js';
import { type JsonObject, listAt, textAt } from '../../base/values.js';
import { digestOf, signDocument } from '../../crypto/proof.js';
import { createSigner, generateKey, type Signer } from '../../crypto/signer.js';
import type { Report } from '../../model/report.js';
import type { Lab } from '../lab.js';
import { changeRoute } from '../routes.js';
import type { RouteChange } from '../scenario.js';
import type { Site } from '../site.js';
import { REGISTRY, rootKeys } from './attest.js';

const REPORT = 'audit/report.json';
const STATUS = 'audit/status.json';
const CREDENTIAL = 'audit/badge.json';

export interface BadgeOptions {
  /** The route that lists the entries, and the name of the one that shows its badge. Default: the first to earn one. */
  document?: string;
  agent?: string;
  /** `embedded` (default), `credential` or `evidence` (a URL in `badges`), or `trust_badge`. */
  via?: string;
  /** `publisher` for the root key itself, or the name of a scenario to be the auditor's did:web. Default: a did:key. */
  issuer?: string;
  /** False keeps the issuer out of the scenario's `auditor` option. */
  recognised?: boolean;
  revoked?: boolean;
  days?: number;
  /** Changes that a dishonest auditor makes, and signs: to the report and to the badge. */
  report?: RouteChange;
  signed?: RouteChange;
  /** A change to the badge after it is signed. */
  forged?: RouteChange;
  /** A second badge to show beside it: the first with this change, signed again. */
  beside?: RouteChange;
  /** Changes to routes, once the badge is published. The auditor's are `audit/report.json` and `audit/status.json`. */
  afterwards?: Record<string, RouteChange | null>;
}

function changed<T extends object>(json: T, change: RouteChange = {}): T {
  return changeRoute({ json: structuredClone(json) }, change).json as T;
}

function auditorFor({ issuer }: BadgeOptions, site: Site, lab: Lab): Signer {
  if (issuer === 'publisher') return rootKeys.get(site) as Signer;
  if (issuer === undefined) return createSigner(generateKey());
  const home = lab.site(issuer);
  const signer = createSigner(generateKey(), { did: `did:web:${home.domain}:${site.name}` });
  home.setRoute(`/${site.name}/did.json`, { body: publicForm(signer, 'did.json') });
  return signer;
}

function show({ badge, snippet }: IssuedBadge, second: object | undefined, options: BadgeOptions, site: Site): void {
  const { document = REGISTRY, via = 'embedded' } = options;
  const { name } = badge.credentialSubject;
  const entries = ['agents', 'records'].flatMap((list) => listAt(site.json(document), list));
  const entry = entries.find((one) => [textAt(one, 'id'), textAt(one, 'name')].includes(name)) as JsonObject;
  const url = site.url(CREDENTIAL);
  site.setRoute(CREDENTIAL, { json: badge });
  const item = { type: badge.type[1], issuer: badge.issuer, evidence: site.url(REPORT) };
  const link = { embedded: { credential: badge }, credential: { credential: url }, evidence: { evidence: url } }[via];
  const badges = [{ ...item, ...link }, ...(second ? [{ ...item, credential: second }] : [])];
  const trust = { ...snippet.trust, badges };
  const apart = textAt(entry, 'trust_badge');
  if (apart) site.setRoute(apart, { json: { trust } });
  else Object.assign(entry, { trust }, via === 'trust_badge' && { trust_badge: url });
}

async function auditAndIssue(options: BadgeOptions, site: Site, lab: Lab): Promise<void> {
  const signer = auditorFor(options, site, lab);
  const profile = options.document === undefined ? ['duadp'] : undefined;
  const report = await audit(site.target, { ...lab.options, profile, endpoints: false, queries: false });
  const terms = { reportUrl: site.url(REPORT), statusUrl: site.url(STATUS), staging: true, days: options.days };
  const honest = signReport(report, signer);
  const { badges, statusList, refusals } = await issueBadges(honest, { signer, ...terms });
  const { agent } = options;
  const issued = agent ? badges.find(({ badge }) => badge.credentialSubject.name === agent) : badges[0];
  if (!issued) throw new Error(`${site.name} earned no badge: ${refusals.join('; ')}`);

  const served = signDocument<Report>(changed(JSON.parse(JSON.stringify(honest)), options.report), signer);
  const bound = changed(issued.badge, { set: { '/evidence/0/digest': digestOf(served) } });
  const badge = changed(signDocument(changed(bound, options.signed), signer), options.forged);
  site.setRoute(REPORT, { json: served });
  site.setRoute(STATUS, { json: options.revoked ? revokeBadges([badge], { signer, statusList }) : statusList });
  show({ ...issued, badge }, options.beside && signDocument(changed(bound, options.beside), signer), options, site);
  if (options.recognised ?? true) site.options.auditor = [signer.did];
  for (const [key, change] of Object.entries(options.afterwards ?? {})) site.setRoute(key, change);
}

/** Once the lab listens: audits the site, signs the report, issues a real badge, and publishes all three. */
export function badge(options: BadgeOptions, site: Site): void {
  site.onListening((lab) => auditAndIssue(options, site, lab));
}
