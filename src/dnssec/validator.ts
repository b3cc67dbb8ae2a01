import { describeLimit, LIMITS } from '../limits.js';
import { isAtOrUnder, parentOf } from '../names.js';
import { type DnsMessage, type DnsRecord, decodeMessage, isConclusive } from '../net/dns-wire.js';
import type { Lookup } from '../net/lookup.js';
import type { AskDns, DnsQuestion } from '../net/transport.js';
import { distinct, remember } from '../values.js';
import type { Delegation } from './anchors.js';
import { type Denial, type HasType, nsec3Denial, nsecDenial, readNsec3 } from './denial.js';
import { delegationOf, isDelegatedTo, usableDelegations, zoneKeysOf } from './keys.js';
import { type RecordSet, recordSet, type SignedZone, verifyRecordSet } from './signatures.js';
import { bogus, type DnssecStatus, insecure, NO_DNSSEC_FROM_RESOLVER, SECURE, undecided, worstOf } from './status.js';

/** A step either goes on, or ends the chain with a status. */
type Step<T> = T | DnssecStatus;

const ends = <T extends object>(step: Step<T>): step is DnssecStatus => 'status' in step;

const wildcardUnder = (name: string): string => (name ? `*.${name}` : '*');

/** Follows the chain of trust of RFC 4035 down from an anchor. It sees only `ask`, so it replays with no network. */
export class Validator {
  private readonly zones = new Map<string, Promise<Step<SignedZone>>>();

  constructor(
    private readonly ask: AskDns,
    private readonly anchors: Delegation[],
    private readonly now: number,
  ) {}

  async validate({ question, steps, failure }: Lookup): Promise<DnssecStatus> {
    if (failure) return undecided(failure.code, failure.message);
    if (steps.length === 0) return insecure(question.name, 'impossible-name', `${question.name} cannot exist in DNS`);
    const statuses: DnssecStatus[] = [];
    for (const { name, message } of steps) statuses.push(await this.validateStep(name, question.type, message));
    return worstOf(statuses);
  }

  private async validateStep(name: string, type: string, message: DnsMessage): Promise<DnssecStatus> {
    const set = answerAt(message, name, type);
    const signatures = set?.signatures ?? message.authorities.filter((record) => record.type === 'RRSIG');
    const zone = await this.zoneThatSigned(set?.name ?? name, signatures);
    if (ends(zone)) return zone;
    return set ? this.verifyAnswer(set, zone, message) : this.verifyAbsence(name, type, zone, message);
  }

  /** With no plausible signer, the walk goes all the way to the name, to find the unsigned delegation that excuses it. */
  private zoneThatSigned(name: string, signatures: DnsRecord[]): Promise<Step<SignedZone>> {
    const anchorsAbove = this.anchors.filter(({ zone }) => isAtOrUnder(name, zone));
    const [signer] = signatures
      .map(({ target }) => target ?? '')
      .filter((zone) => isAtOrUnder(name, zone) && anchorsAbove.every((anchor) => isAtOrUnder(zone, anchor.zone)))
      .sort((a, b) => b.length - a.length);
    return this.zoneOf(signer ?? name);
  }

  private zoneOf(name: string): Promise<Step<SignedZone>> {
    return remember(this.zones, name, async () => {
      const anchors = this.anchors.filter(({ zone }) => zone === name);
      if (anchors.length > 0) return this.enterAnchor(name, anchors);
      if (name === '') return insecure('', 'no-anchor', 'no trust anchor covers this name');
      const parent = await this.zoneOf(parentOf(name));
      return ends(parent) ? parent : this.descend(parent, name);
    });
  }

  /** Trouble at the root, or no signature at an anchor, lies with the resolver, the anchor or our clock. */
  private async enterAnchor(name: string, anchors: Delegation[]): Promise<Step<SignedZone>> {
    const zone = await this.enter(name, anchors);
    if (!ends(zone)) return zone;
    const stripped = ['dns-refused', 'dnskey-missing', 'signature-missing'].includes(zone.reason ?? '');
    if (!stripped && !(name === '' && zone.status === 'bogus')) return zone;
    const cause = stripped
      ? 'the resolver gives no DNSSEC records'
      : "the resolver's root does not fit the trust anchor";
    return undecided(NO_DNSSEC_FROM_RESOLVER, `${cause} (${zone.message}); try another --resolver or --trust-anchor`);
  }

  private async enter(name: string, delegations: Delegation[]): Promise<Step<SignedZone>> {
    const usable = usableDelegations(delegations);
    if (usable.length === 0) {
      const algorithms = distinct(delegations.map(({ algorithm }) => algorithm)).join(', ');
      return insecure(
        name,
        'unsupported-algorithm',
        `the DS of ${name} uses an unsupported algorithm (${algorithms}) or digest`,
      );
    }
    const message = await this.query({ name, type: 'DNSKEY' });
    if (ends(message)) return message;
    const set = recordSet(message.answers, name, 'DNSKEY');
    if (set.records.length === 0) return bogus(name, 'dnskey-missing', `${name || '.'} has a DS record but no DNSKEY`);
    const keys = zoneKeysOf(set.records);
    const entryKeys = keys.filter((key) => usable.some((delegation) => isDelegatedTo(key, delegation)));
    if (entryKeys.length === 0 && set.signatures.length > 0) {
      return bogus(name, 'ds-mismatch', `no DNSKEY of ${name || '.'} matches its DS record`);
    }
    return verifyRecordSet(set, { name, keys: entryKeys }, this.now).broken ?? { name, keys };
  }

  /** One label down: a signed child, an unsigned one, or still the same zone. */
  private async descend(parent: SignedZone, name: string): Promise<Step<SignedZone>> {
    const message = await this.query({ name, type: 'DS' });
    if (ends(message)) return message;
    const set = answerAt(message, name, 'DS');
    if (set) {
      const status = this.verifyAnswer(set, parent, message);
      if (status.status !== 'secure') return status;
      return set.type === 'DS' ? this.enter(name, set.records.map(delegationOf)) : parent;
    }
    const denial = this.readDenial(parent, message);
    if (ends(denial)) return denial;
    const proof = denial.about(name);
    if (!proof || (proof.exists && (proof.has('DS') || proof.has('SOA')))) {
      return bogus(parent.name, 'denial-missing', `nothing signed proves that ${name} has no DS record`);
    }
    const unsigned = proof.exists ? proof.has('NS') : proof.optOut;
    return unsigned ? insecure(name, 'unsigned', `${name} is not signed: its parent has no DS record for it`) : parent;
  }

  private verifyAnswer(set: RecordSet, zone: SignedZone, message: DnsMessage): DnssecStatus {
    const verified = verifyRecordSet(set, zone, this.now);
    if (verified.broken) return verified.broken;
    if (verified.wildcardParent === undefined) return SECURE;
    const denial = this.readDenial(zone, message);
    if (ends(denial)) return denial;
    const gap = denial.noCloserThan(set.name, verified.wildcardParent);
    if (!gap) return bogus(zone.name, 'denial-missing', `nothing signed proves that a wildcard applies to ${set.name}`);
    return gap.optOut ? optedOut(zone, set.name) : SECURE;
  }

  private verifyAbsence(name: string, type: string, zone: SignedZone, message: DnsMessage): DnssecStatus {
    const denial = this.readDenial(zone, message);
    if (ends(denial)) return denial;
    const lacks = (has: HasType): boolean => !has(type) && !has('CNAME') && (has('SOA') || !has('NS'));
    const nxdomain = message.rcode === 'NXDOMAIN';
    const proof = denial.about(name);
    if (proof?.exists && lacks(proof.has) && (!nxdomain || proof.has('RRSIG'))) return SECURE;
    if (proof && !proof.exists) {
      if (proof.optOut) return optedOut(zone, name);
      const wildcard = wildcardUnder(proof.encloser);
      const source = denial.about(wildcard);
      if (source?.exists ? lacks(source.has) : nxdomain && denial.noCloserThan(wildcard, proof.encloser)) return SECURE;
    }
    return bogus(zone.name, 'denial-missing', `nothing signed proves that ${name} has no ${type} record`);
  }

  /** Only the NSEC and NSEC3 records that this zone signed, and not through a wildcard, can prove anything. */
  private readDenial(zone: SignedZone, { authorities }: DnsMessage): Step<Denial> {
    const owners = authorities.filter(({ name, type }) => type.startsWith('NSEC') && isAtOrUnder(name, zone.name));
    const sets = owners.slice(0, LIMITS.denialRecords).map(({ name, type }) => recordSet(authorities, name, type));
    const results = sets.map((set) => ({ set, verified: verifyRecordSet(set, zone, this.now) }));
    const records = results.flatMap(({ set, verified }) =>
      verified.broken || verified.wildcardParent !== undefined ? [] : set.records,
    );
    const broken = results[0]?.verified.broken;
    if (records.length === 0 && broken) return broken;

    const links = readNsec3(
      records.filter(({ type }) => type === 'NSEC3'),
      zone.name,
    );
    if (!links[0]) return nsecDenial(records.filter(({ type }) => type === 'NSEC'));
    if (links[0].iterations > LIMITS.nsec3Iterations) {
      return insecure(zone.name, 'nsec3-iterations', `${zone.name} is over ${describeLimit('nsec3Iterations')}`);
    }
    return nsec3Denial(links, links[0], zone.name);
  }

  private async query(question: DnsQuestion): Promise<Step<DnsMessage>> {
    const asked = `${question.type} ${question.name || '.'}`;
    const { wire, failure } = await this.ask(question);
    if (!wire) return undecided(failure?.code ?? 'dns-unanswered', `no answer for ${asked}: ${failure?.message}`);
    const message = decodeMessage(wire);
    return isConclusive(message.rcode) ? message : undecided('dns-refused', `${message.rcode} for ${asked}`);
  }
}

function optedOut(zone: SignedZone, name: string): DnssecStatus {
  return insecure(zone.name, 'opt-out', `${name} falls in an NSEC3 opt-out span, which proves nothing`);
}

/** The signed set behind one step of an answer: the records, their CNAME, or the DNAME that the CNAME was made from. */
function answerAt({ answers }: DnsMessage, name: string, type: string): RecordSet | undefined {
  const direct = recordSet(answers, name, type);
  if (direct.records.length > 0) return direct;
  const alias = recordSet(answers, name, 'CNAME');
  if (alias.records.length === 0) return undefined;
  const source = answers.find(
    (record) =>
      record.type === 'DNAME' &&
      name.endsWith(`.${record.name}`) &&
      alias.records.every(({ target }) => target === name.slice(0, -record.name.length) + record.target),
  );
  return source ? recordSet(answers, source.name, 'DNAME') : alias;
}
