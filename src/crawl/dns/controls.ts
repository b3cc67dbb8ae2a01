import { randomBytes } from 'node:crypto';
import { distinct } from '../../base/values.js';
import { type DnsClient, type DnsTry, outcomeOf } from '../../net/dns-client.js';
import { decodeMessage, isAskable, isResolversOwn } from '../../net/dns-wire.js';
import type { OptOuts } from '../politeness/opt-outs.js';

/** Its denials opt out of DNSSEC, so no resolver can work one out from those that it has (RFC 8198, section 5.2). */
const OPTED_OUT_ZONE = 'com';

/** Resolvers answer for these themselves, whether or not they say so: RFC 6761, 6762, 7686, 8375, 9476 and 6303. */
const SPECIAL_USE = /(?:^|\.)(?:localhost|invalid|local|onion|alt|arpa|internal)$/;

/** Whether the resolver must have asked another server for this answer about a random name. */
function isFromAfar(wire: Buffer): boolean {
  const coversOtherNames = decodeMessage(wire).authorities.some(
    ({ name, type, rdata }) =>
      type === 'NSEC' || (type === 'NSEC3' && (rdata.readUInt8(1) & 1) === 0) || (type === 'SOA' && name === ''),
  );
  return !coversOtherNames && !isResolversOwn(wire);
}

/**
 * Control questions test the resolver. Each is for a random name, which is in no cache, under a zone whose denials the
 * resolver cannot make up alone. On the internet that is `com`. In a private network it is found among the targets.
 */
export class Controls {
  /** The last name that was answered, and the last that was not. */
  private readonly recent = { answered: '', missed: '' };
  /** The zone whose servers the last control reached. */
  private zone?: string;

  constructor(
    private readonly client: DnsClient,
    private readonly optOuts: OptOuts,
  ) {}

  noteAnswered(domain: string, wire: Buffer): void {
    if (!isResolversOwn(wire) && !SPECIAL_USE.test(domain)) this.recent.answered = domain;
  }

  noteMissed(name: string): void {
    if (!SPECIAL_USE.test(name)) this.recent.missed = name;
  }

  /** What is wrong with the resolver, if anything. `isAgain` says that the last control failed, maybe by its zone's fault. */
  async fault(isAgain: boolean): Promise<string | undefined> {
    const { answered, missed } = this.recent;
    const isSettled = this.zone === OPTED_OUT_ZONE || (this.zone !== undefined && !isAgain);
    const zones = isSettled ? [this.zone] : [OPTED_OUT_ZONE, this.zone, missed.split('.').at(-1), answered];
    const usable = distinct(zones).filter((zone): zone is string => !!zone && !this.optOuts.covers(zone));
    const asked = usable.map((zone) => ({ zone, tried: this.askUnder(zone) }));
    const misses: DnsTry[] = [];
    let hasAnswer = false;
    for (const { zone, tried } of asked) {
      const control = await tried;
      if (control?.miss) misses.push(control);
      else if (control?.wire && isFromAfar(control.wire)) {
        this.zone = zone;
        return undefined;
      } else hasAnswer ||= !!control;
    }
    // An answer that may be the resolver's own counts only if nothing speaks against it, and an authoritative server
    // that stands in for a resolver refuses every zone but its own.
    const [miss] = hasAnswer ? misses.filter(({ miss }) => miss !== 'REFUSED') : misses;
    if (!miss && hasAnswer) this.zone = undefined;
    return miss && (outcomeOf([miss]).failure?.message ?? `resolver ${miss.resolver} answers ${miss.miss}`);
  }

  /** One try at each resolver, since a resolver that needs a second is losing questions. */
  private async askUnder(zone: string): Promise<DnsTry | undefined> {
    const { client } = this;
    const name = `assay-${randomBytes(6).toString('hex')}.${zone}`;
    let tried: DnsTry | undefined;
    for (let index = client.preferred, left = isAskable(name) ? client.size : 0; left > 0; left--, index++) {
      // It pays for its turn without waiting for it, so that it meets the load that the other questions met.
      void client.turn(index);
      tried = await client.send(index, { name, type: 'TXT' }, client.timeouts[0] as number);
      if (!tried.miss) break;
    }
    return tried;
  }
}
