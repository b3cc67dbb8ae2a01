import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { LIMITS } from '../base/limits.js';
import { hostOf, isAtOrUnder } from '../base/names.js';
import { distinct, sha256 } from '../base/values.js';
import { bodyOf } from '../lab/http-reply.js';
import type { Site } from '../lab/lab.js';
import type { HttpExchange } from '../model/evidence.js';
import type { Report } from '../model/report.js';
import { decodeMessage, isAnswered } from '../net/dns-wire.js';

/** A site's plain routes, by path. */
export function filesOf({ routes }: Site): Map<string, Buffer> {
  const plain = routes.filter(({ method, target, reply }) => {
    return method === 'GET' && !/[?*]|\/$/.test(target) && (reply.status ?? 200) === 200 && !reply.redirect;
  });
  const isFolder = (path: string): boolean => plain.some(({ target }) => target.startsWith(`${path}/`));
  return new Map(plain.flatMap(({ target, reply }) => (isFolder(target) ? [] : [[target, bodyOf(reply)]])));
}

export function writeFolder(folder: string, files: Map<string, Buffer>): void {
  for (const [path, body] of files) {
    const file = join(folder, decodeURIComponent(path));
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, body);
  }
}

function isAsFolder({ request, response }: HttpExchange, files: Map<string, Buffer>): boolean {
  const file = files.get(new URL(request.url).pathname);
  if (!file || !response) return response?.status === 404;
  const served = response.summaryOf ?? sha256(Buffer.from(response.body, response.encoding));
  const isSame = response.oversized ? file.length > (request.maxBytes ?? LIMITS.bodyBytes) : served === sha256(file);
  return response.status === 200 && isSame;
}

/** Whether a live audit met nothing at the domain that a folder and a zone file would not give. */
export function isServable({ target, kind, evidence, profiles, results }: Report, files: Map<string, Buffer>): boolean {
  const isBogus =
    profiles.some(({ dnssec }) => dnssec && !/secure$/.test(dnssec.status)) ||
    results.some(({ findings }) => findings.some(({ reason }) => /^(?:address-bogus|dns-unanswered)$/.test(reason)));
  const asked = evidence.dns.filter(({ question }) => isAtOrUnder(question.name, target));
  const fetched = evidence.http.filter(({ request, failure }) => {
    const isForFile = request.method === 'GET' && !request.until && failure?.code !== 'no-address';
    return isForFile && isAtOrUnder(hostOf(new URL(request.url)), target);
  });
  return (
    kind === 'audit' &&
    !target.includes('/') &&
    !isBogus &&
    asked.every(({ wire }) => wire && isAnswered({ wire: Buffer.from(wire, 'base64') })) &&
    fetched.every((exchange) => isAsFolder(exchange, files))
  );
}

/** The records that a live audit was given, as a whole zone. The lab's zone key is in it only where it may prove a tier. */
export function zoneOf({ target, evidence, agents }: Report): string {
  const isKeyUsed = agents.some(({ key }) => key);
  const lines = evidence.dns
    .flatMap(({ wire }) => (wire ? decodeMessage(Buffer.from(wire, 'base64')).answers : []))
    .filter(({ name, type }) => isAtOrUnder(name, target) && type !== 'RRSIG' && (type !== 'DNSKEY' || isKeyUsed))
    .map(({ name, type, rdata }) => `${name}. 60 IN ${type} \\# ${rdata.length} ${rdata.toString('hex')}`);
  return ['@ 60 IN SOA ns hostmaster 1 1 1 1 1', ...distinct(lines)].join('\n');
}
