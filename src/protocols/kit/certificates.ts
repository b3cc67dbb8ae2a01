import { X509Certificate } from 'node:crypto';
import { DAY, formatTime } from '../../base/time.js';
import { plural } from '../../base/values.js';
import type { Collection, CollectionSpec, Predicate } from '../../engine/facts.js';
import { fault, notAttempted } from '../../model/problems.js';
import type { Expiry } from '../../model/report.js';
import type { Fetched } from '../../observe/fetch.js';

export interface CertificateFact {
  host: string;
  notBefore: string;
  notAfter: string;
}

export const CERTIFICATES: CollectionSpec = {
  about: 'The TLS certificate of each host on the way to the document.',
  fields: ['host', 'notBefore', 'notAfter'],
};

export function certificatesOf(fetches: Fetched[], isOffline: boolean): Collection<CertificateFact> {
  const byHost = new Map(
    fetches.flatMap(({ certificates, evidence }) =>
      certificates.map(({ host, der }) => [host, { der, evidence }] as const),
    ),
  );
  const subjects = [...byHost].map(([host, { der, evidence }]) => {
    const { validFrom, validTo } = new X509Certificate(der);
    const value = { host, notBefore: formatTime(Date.parse(validFrom)), notAfter: formatTime(Date.parse(validTo)) };
    return { label: `certificate of ${host}`, value, evidence };
  });
  return { subjects, gap: isOffline ? notAttempted('offline', 'a local file has no certificate') : undefined };
}

export function certificateExpiries({ subjects }: Collection<CertificateFact>): Expiry[] {
  return subjects.map(({ value }) => ({ kind: 'certificate', subject: value.host, at: value.notAfter }));
}

/** ACME clients renew with a third of the lifetime left. At half of that, renewal has probably failed. */
const OVERDUE_SHARE = 1 / 6;

export const renewalNotOverdue: Predicate<CertificateFact, { days: number }> = {
  about: 'A certificate has more than `days` left or, if it is short-lived, more than a sixth of its lifetime.',
  reads: ['notBefore', 'notAfter'],
  options: { days: 'number' },
  test({ notBefore, notAfter }, { days }, { now }) {
    const end = Date.parse(notAfter);
    if (end <= now) return [fault('expired', `it expired on ${notAfter}`, { found: notAfter })];
    if (end - now > Math.min(days * DAY, (end - Date.parse(notBefore)) * OVERDUE_SHARE)) return [];
    return [
      fault('expires-soon', `it expires in ${plural(Math.floor((end - now) / DAY), 'day')}`, { found: notAfter }),
    ];
  },
};
