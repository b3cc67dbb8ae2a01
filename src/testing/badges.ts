import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import type { AuditOptions } from '../audit/options.js';
import { createSigner, generateKey, type Issuance, issueBadges, type Signed, signReport } from '../badges/index.js';
import type { Lab } from '../lab/lab.js';
import type { Report } from '../model/report.js';
import { closedAfterUse } from './lifetime.js';
import { auditScenario, stored } from './scenarios.js';

export const auditorKey = generateKey();
export const auditor = createSigner(auditorKey);
export const PLACES = {
  reportUrl: 'https://trust-auditor.test/report.json',
  statusUrl: 'https://trust-auditor.test/status.json',
};

/** The report as it would be read from a file. */
export async function reportOn(lab: Lab, name: string, options: AuditOptions = {}): Promise<Report> {
  return stored(await auditScenario(lab, name, options));
}

/** Signs a report, issues its staging badges, and serves the report and the status list. */
export async function publishBadges(lab: Lab, report: Report): Promise<Issuance & { signed: Signed<Report> }> {
  const signed = signReport(report, auditor);
  const issuance = await issueBadges(signed, { signer: auditor, ...PLACES, staging: true });
  lab.site('trust-auditor').setRoute('/report.json', { json: signed });
  lab.site('trust-auditor').setRoute('/status.json', { json: issuance.statusList });
  return { ...issuance, signed };
}

/** A resolver that never answers, and counts what it is asked. */
export async function silentResolver(): Promise<{ address: string; questions: number }> {
  const socket = closedAfterUse(createSocket('udp4').bind(0, '127.0.0.1'));
  await once(socket, 'listening');
  const resolver = { address: `127.0.0.1:${socket.address().port}`, questions: 0 };
  socket.on('message', () => resolver.questions++);
  return resolver;
}

/** The path of every value in a document, containers included. */
export function pathsIn(value: unknown, path: string[] = []): string[][] {
  const children = typeof value === 'object' && value !== null ? Object.entries(value) : [];
  return children.flatMap(([name, child]) => [[...path, name], ...pathsIn(child, [...path, name])]);
}

/** A copy with one value replaced. */
export function withValue<T>(document: T, path: string[], value: unknown): T {
  const copy = structuredClone(document);
  const holder = path.slice(0, -1).reduce<unknown>((current, step) => Object(current)[step], copy);
  Object(holder)[path.at(-1) as string] = value;
  return copy;
}
