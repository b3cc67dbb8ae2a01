import { X509Certificate } from 'node:crypto';
import { formatTime } from '../../base/time.js';
import { type Collection, collection } from '../../engine/facts.js';
import { unshown } from '../../model/preview.js';
import { notAttempted } from '../../model/problems.js';
import type { Expiry } from '../../model/report.js';
import type { Fetched } from '../../observe/fetch.js';

export interface CertificateFact {
  host: string;
  notBefore: string;
  notAfter: string;
}

export const CERTIFICATES = collection<CertificateFact>({
  about: 'The TLS certificate of each host on the way to the document.',
  fields: ['host', 'notBefore', 'notAfter'],
});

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
  if (fetches.some(({ source }) => source)) return { subjects, gap: unshown('tls') };
  return { subjects, gap: isOffline ? notAttempted('offline', 'a local file has no certificate') : undefined };
}

export function certificateExpiries({ subjects }: Collection<CertificateFact>): Expiry[] {
  return subjects.map(({ value }) => ({ kind: 'certificate', subject: value.host, at: value.notAfter }));
}
