import { describeLimit, LIMITS } from '../../base/limits.js';
import { isAtOrUnder, parentOf } from '../../base/names.js';
import { distinct, remember } from '../../base/values.js';
import {
  bogus,
  type DnssecStatus,
  ends,
  insecure,
  NO_DNSSEC_FROM_RESOLVER,
  type Step,
  undecided,
  worstOf,
} from '../../model/dnssec.js';
import type { AskDns, DnsQuestion } from '../../model/exchange.js';
import { hasClass } from '../../model/reasons.js';
import { type DnsMessage, type DnsRecord, decodeMessage, isAskable, isConclusive } from '../../net/dns-wire.js';
import { isLocalhost, type Lookup } from '../../net/lookup.js';
import type { Delegation } from './anchors.js';
import { delegatedKeys, delegationOf, usableDelegations, zoneKeysOf } from './keys.js';
import { answerAt, readDenial, verifyAbsence, verifyAnswer } from './replies.js';
import { type RecordSet, recordSet, type SignedZone, verifyRecordSet } from './signatures.js';

function resolverAtFault(cause: string): DnssecStatus {
  return undecided(NO_DNSSEC_FROM_RESOLVER, `${cause}; try another --resolver`);
}

/** A reply that neither holds a signature nor echoes the DO bit says nothing about its zone's signatures. */
function withoutDnssec({ dnssecOk, answers, authorities }: DnsMessage, asked: string): DnssecStatus | undefined {
  if (dnssecOk || [...answers, ...authorities].some(({ type }) => type === 'RRSIG')) return undefined;
  return resolverAtFault(`the resolver gives no DNSSEC records for ${asked}`);
}

function isFromWildcard(set: RecordSet, zone: SignedZone): boolean {
  const verified = verifyRecordSet(set, zone);
  return !verified.broken && verified.wildcardParent !== undefined;
}

/** Resolvers answer for `test`, `home.arpa` and an office's own names themselves, with an SOA record of their own or none. */
function isAnsweredLocally({ authorities }: DnsMessage, parent: SignedZone): boolean {
  return authorities.every(({ name, type }) => (type === 'SOA' && name !== parent.name) || type === 'NS');
}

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
    if (isLocalhost(question.name) && this.anchorAbove(question.name) === '') {
      return insecure('localhost', 'unsigned', `${question.name} is this machine, and has no place in signed DNS`);
    }
    if (steps.length === 0) return insecure(question.name, 'impossible-name', `${question.name} cannot exist in DNS`);
    const statuses: DnssecStatus[] = [];
    for (const { name, message } of steps) {
      const status = await this.validateStep(name, question.type, message);
      const unexplained =
        hasClass(status.reason, 'proof-missing') && !(await this.proofsArrive(this.anchorAbove(name)));
      statuses.push(unexplained ? resolverAtFault(`the resolver drops DNSSEC records (${status.message})`) : status);
    }
    return worstOf(statuses);
  }

  private async validateStep(name: string, type: string, message: DnsMessage): Promise<DnssecStatus> {
    // Each label costs a question, and a round of NSEC3 hashes for every label above it.
    if (name.split('.').length > LIMITS.dnssecLabels) {
      return undecided('limit-exceeded', `${name} is past ${describeLimit('dnssecLabels')}`);
    }
    // A DS record lives in the zone above its name.
    const home = type === 'DS' ? parentOf(name) : name;
    const set = answerAt(message, name, type, this.anchorAbove(home));
    const signatures = set?.signatures ?? message.authorities.filter((record) => record.type === 'RRSIG');
    const zone = await this.zoneThatSigned(set?.type === 'DNAME' ? set.name : home, signatures);
    if (ends(zone)) return zone;
    const stripped = withoutDnssec(message, `${type} ${name}`);
    if (stripped) return stripped;
    if (set) return verifyAnswer(set, message, zone);
    const status = verifyAbsence(name, type, message, zone);
    if (status.status !== 'bogus') return status;
    // The signatures may belong to an earlier step of a CNAME chain that ends in an unsigned child of that zone.
    const own = await this.zoneOf(home);
    if (ends(own) && own.reason === 'unsigned') return own;
    if (message.authorities.length > 0) return status;
    const cause = `the resolver made up an empty reply for ${type} ${name}`;
    return undecided('dns-unanswered', `${cause}; try another --resolver`);
  }

  /**
   * The signed record that denies a secure answer; null when the zone's chain of denials has the answer in it; undefined
   * when nothing shows either. Resolvers that reuse denials (RFC 8198) hide such an answer whenever they hold that record.
   */
  async denialOf({ question: { name, type }, steps }: Lookup): Promise<string | null | undefined> {
    const set = steps[0] && answerAt(steps[0].message, name, type, this.anchorAbove(name));
    // The proof that a name below it is absent has to say what there is at the name itself.
    const below = `_assay-control.${name}`;
    if (set?.name !== name || !isAskable(below)) return undefined;
    const zone = await this.zoneThatSigned(name, set.signatures);
    if (ends(zone) || isFromWildcard(set, zone)) return undefined;
    const message = await this.query({ name: below, type: 'TXT' });
    const denial = ends(message) ? message : readDenial(message, zone);
    const proof = ends(denial) ? undefined : denial.about(name);
    if (!proof) return undefined;
    return proof.exists && proof.has(set.type) ? null : proof.record;
  }

  /** A control: whether a denial from the anchor's own zone gets through this resolver intact. */
  private async proofsArrive(anchor: string): Promise<boolean> {
    const [zone, message] = await Promise.all([this.zoneOf(anchor), this.query({ name: anchor, type: 'TLSA' })]);
    return !ends(zone) && !ends(message) && verifyAbsence(anchor, 'TLSA', message, zone).status !== 'bogus';
  }

  private anchorAbove(name: string): string {
    return name === '' || this.anchors.some(({ zone }) => zone === name) ? name : this.anchorAbove(parentOf(name));
  }

  /** With no plausible signer, the walk goes all the way to the name, to find the unsigned delegation that excuses it. */
  private zoneThatSigned(name: string, signatures: DnsRecord[]): Promise<Step<SignedZone>> {
    const anchor = this.anchorAbove(name);
    const [signer] = signatures
      .map(({ target }) => target ?? '')
      .filter((zone) => isAtOrUnder(name, zone) && isAtOrUnder(zone, anchor))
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
    const stripped = zone.reason === 'dns-refused' || hasClass(zone.reason, 'proof-missing');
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
      const cause = `the DS of ${name} uses an unsupported algorithm (${algorithms}) or digest`;
      return insecure(name, 'unsupported-algorithm', cause);
    }
    const message = await this.query({ name, type: 'DNSKEY' });
    if (ends(message)) return message;
    const set = recordSet(message.answers, name, 'DNSKEY');
    if (set.records.length === 0) return bogus(name, 'dnskey-missing', `${name || '.'} has a DS record but no DNSKEY`);
    const keys = zoneKeysOf(set.records);
    const entryKeys = delegatedKeys(name, keys, usable);
    if (entryKeys.length === 0 && set.signatures.length > 0) {
      return bogus(name, 'ds-mismatch', `no DNSKEY of ${name || '.'} matches its DS record`);
    }
    const { now } = this;
    return verifyRecordSet(set, { name, keys: entryKeys, now }).broken ?? { name, keys, now };
  }

  /** One label down: a signed child, an unsigned one, or still the same zone. */
  private async descend(parent: SignedZone, name: string): Promise<Step<SignedZone>> {
    const message = await this.query({ name, type: 'DS' });
    if (ends(message)) return message;
    const set = answerAt(message, name, 'DS', parent.name);
    if (set) {
      const status = verifyAnswer(set, message, parent);
      if (status.status !== 'secure') return status;
      return set.type === 'DS' ? this.enter(name, set.records.map(delegationOf)) : parent;
    }
    if (isAnsweredLocally(message, parent)) return resolverAtFault(`the resolver answers for ${name} itself`);
    const denial = readDenial(message, parent);
    if (ends(denial)) return denial;
    const proof = denial.about(name);
    if (!proof || (proof.exists && (proof.has('DS') || proof.has('SOA')))) {
      return bogus(parent.name, 'denial-missing', `nothing signed proves that ${name} has no DS record`);
    }
    const unsigned = proof.exists ? proof.has('NS') : proof.optOut;
    return unsigned ? insecure(name, 'unsigned', `${name} is not signed: its parent has no DS record for it`) : parent;
  }

  private async query(question: DnsQuestion): Promise<Step<DnsMessage>> {
    const asked = `${question.type} ${question.name || '.'}`;
    const { wire, failure } = await this.ask(question);
    if (!wire) return undecided(failure?.code ?? 'dns-unanswered', `no answer for ${asked}: ${failure?.message}`);
    const message = decodeMessage(wire);
    if (!isConclusive(message.rcode)) return undecided('dns-refused', `${message.rcode} for ${asked}`);
    return withoutDnssec(message, asked) ?? message;
  }
}
