/** What one reply proves, given the keys of its zone. */
import { describeLimit, LIMITS } from '../../base/limits.js';
import { isAtOrUnder } from '../../base/names.js';
import { bogus, type DnssecStatus, ends, insecure, SECURE, type Step, undecided } from '../../model/dnssec.js';
import type { DnsMessage } from '../../net/dns-wire.js';
import { type Denial, type HasType, nsec3Denial, nsecDenial, readNsec3 } from './denial.js';
import { type RecordSet, recordSet, type SignedZone, verifyRecordSet } from './signatures.js';

/**
 * The signed set behind one step of an answer: the records, their CNAME, or the DNAME that the CNAME was made from.
 * A DNAME above the name's trust anchor does not count: forged in an unsigned zone, it would excuse the forgery.
 */
export function answerAt({ answers }: DnsMessage, name: string, type: string, anchor: string): RecordSet | undefined {
  const direct = recordSet(answers, name, type);
  if (direct.records.length > 0) return direct;
  const alias = recordSet(answers, name, 'CNAME');
  if (alias.records.length === 0) return undefined;
  const source = answers.find(
    (record) =>
      record.type === 'DNAME' &&
      name.endsWith(`.${record.name}`) &&
      isAtOrUnder(record.name, anchor) &&
      alias.records.every(({ target }) => target === name.slice(0, -record.name.length) + record.target),
  );
  return source ? recordSet(answers, source.name, 'DNAME') : alias;
}

/** Only the NSEC and NSEC3 records that this zone signed, and not through a wildcard, can prove anything. */
export function readDenial({ authorities }: DnsMessage, zone: SignedZone): Step<Denial> {
  const owners = authorities.filter(({ name, type }) => type.startsWith('NSEC') && isAtOrUnder(name, zone.name));
  const sets = owners.slice(0, LIMITS.denialRecords).map(({ name, type }) => recordSet(authorities, name, type));
  const results = sets.map((set) => ({ set, verified: verifyRecordSet(set, zone) }));
  const records = results.flatMap(({ set, verified }) =>
    verified.broken || verified.wildcardParent !== undefined ? [] : set.records,
  );
  const broken = results[0]?.verified.broken;
  if (records.length === 0 && broken) return broken;

  const hashed = records.filter(({ type }) => type === 'NSEC3');
  const links = readNsec3(hashed, zone.name);
  if (!links[0]) return nsecDenial(records.filter(({ type }) => type === 'NSEC'));
  if (links[0].iterations > LIMITS.nsec3Iterations) {
    return insecure(zone.name, 'nsec3-iterations', `${zone.name} is over ${describeLimit('nsec3Iterations')}`);
  }
  return nsec3Denial(links, links[0], zone.name);
}

function optedOut(zone: SignedZone, name: string): DnssecStatus {
  return insecure(zone.name, 'opt-out', `${name} falls in an NSEC3 opt-out span, which proves nothing`);
}

export function verifyAnswer(set: RecordSet, message: DnsMessage, zone: SignedZone): DnssecStatus {
  const verified = verifyRecordSet(set, zone);
  if (verified.broken) return verified.broken;
  if (verified.wildcardParent === undefined) return SECURE;
  const denial = readDenial(message, zone);
  if (ends(denial)) return denial;
  const gap = denial.noCloserThan(set.name, verified.wildcardParent);
  if (!gap) return bogus(zone.name, 'denial-missing', `nothing signed proves that a wildcard applies to ${set.name}`);
  return gap.optOut ? optedOut(zone, set.name) : SECURE;
}

export function verifyAbsence(name: string, type: string, message: DnsMessage, zone: SignedZone): DnssecStatus {
  const denial = readDenial(message, zone);
  if (ends(denial)) return denial;
  // At a zone cut the parent speaks only of the DS record, and the child of all else.
  const speaksOfType = (has: HasType): boolean => (type === 'DS' ? !has('SOA') : has('SOA') || !has('NS'));
  const lacks = (has: HasType): boolean => !has(type) && !has('CNAME') && speaksOfType(has);
  // The code is not signed. One that contradicts the proof may be the resolver's doing, so no one is blamed.
  const provided = (...rcodes: string[]): DnssecStatus =>
    rcodes.includes(message.rcode)
      ? SECURE
      : undecided('rcode-mismatch', `the reply for ${name} says ${message.rcode}, but its signed proof does not`);

  const proof = denial.about(name);
  if (proof?.exists && lacks(proof.has)) {
    // Servers that sign on demand deny a name by saying that it has no types (RFC 9824).
    return proof.has('NXNAME') ? SECURE : provided('NOERROR');
  }
  if (proof && !proof.exists) {
    if (proof.optOut) return optedOut(zone, name);
    const wildcard = proof.encloser ? `*.${proof.encloser}` : '*';
    const source = denial.about(wildcard);
    if (source?.exists && lacks(source.has)) return provided('NOERROR');
    if (!source?.exists && denial.noCloserThan(wildcard, proof.encloser)) return provided('NXDOMAIN');
  }
  return bogus(zone.name, 'denial-missing', `nothing signed proves that ${name || '.'} has no ${type} record`);
}
