import { parentOf } from '../base/names.js';
import { remember } from '../base/values.js';
import { readName } from '../net/dns-wire.js';
import { formatAnchor } from '../observe/dnssec/anchors.js';
import { delegationOf } from '../observe/dnssec/keys.js';
import type { DnsFault } from './scenario.js';
import { Zone, type ZoneAnswer } from './zone.js';

/** The value for a name, or for its nearest ancestor that has one. */
export function closest<T>(byName: Map<string, T>, name: string): T | undefined {
  return byName.get(name) ?? (name === '' ? undefined : closest(byName, parentOf(name)));
}

/** Longer chains are handed over unfinished, for the client to follow or give up on. */
const ALIASES_FOLLOWED = 16;

/** The lab's whole DNS tree, answering as a resolver that does not validate. */
export class Resolver {
  private readonly root = new Zone('');
  private readonly zones = new Map([['', this.root]]);

  constructor(zones: Zone[]) {
    for (const zone of zones) this.zones.set(zone.name, zone);
    const topLevels = ['test', ...zones.map(({ name }) => name.slice(name.lastIndexOf('.') + 1))];
    for (const name of topLevels) remember(this.zones, name, () => new Zone(name));
    for (const zone of this.zones.values()) if (zone !== this.root) this.zoneOf(parentOf(zone.name)).delegate(zone);
  }

  get trustAnchor(): string {
    return `${formatAnchor(delegationOf({ name: '', type: 'DS', rdata: this.root.key.ds }))}\n`;
  }

  resolve(asked: string, type: string, withDnssec: boolean): ZoneAnswer & { fault?: DnsFault } {
    const result: ZoneAnswer = { answers: [], authorities: [] };
    const seen = new Set<string>();
    for (let name = asked; !seen.has(name) && seen.size < ALIASES_FOLLOWED; ) {
      seen.add(name);
      // A DS record lives on the parent's side of a cut.
      const zone = this.zoneOf(type === 'DS' ? parentOf(name) : name);
      const { answers, authorities, nxdomain } = zone.answer(name, type, withDnssec);
      result.answers.push(...answers);
      result.authorities.push(...authorities);
      const fault = this.zoneOf(name).faultAt(name, type);
      const [first] = answers;
      if (fault || first?.type !== 'CNAME' || type === 'CNAME') return { ...result, nxdomain, fault };
      name = readName(first.rdata, 0).name;
    }
    return result;
  }

  private zoneOf(name: string): Zone {
    return closest(this.zones, name) ?? this.root;
  }
}
