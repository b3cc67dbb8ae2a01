import { isIP } from 'node:net';
import { hostOf } from '../base/names.js';
import { type AskDns, NetworkFailure } from '../model/exchange.js';
import { nonPublicKind } from './address-guard.js';
import { isLocalhost, lookUpAddresses } from './lookup.js';
import { applyConnectRules, type ConnectRule, type HostPort } from './options.js';

export interface DialRules {
  connectRules: ConnectRule[];
  allowPrivate: boolean;
  /** The user named this very server, so the system looks it up, it may be anywhere, and it may speak plain HTTP. */
  isNamed?: boolean;
}

const LOOPBACK = ['127.0.0.1', '::1'];

export const isPlain = (origin: URL, { isNamed }: DialRules): boolean => !!isNamed && origin.protocol === 'http:';

/** Every place where an origin may be dialled, IPv4 first. Names and literals alike end here, so the guard sees every address. */
export async function vettedAddresses(origin: URL, rules: DialRules, ask: AskDns): Promise<HostPort[]> {
  const wanted = { host: hostOf(origin), port: Number(origin.port || (origin.protocol === 'http:' ? 80 : 443)) };
  if (rules.isNamed) return (isLocalhost(wanted.host) ? LOOPBACK : [wanted.host]).map((host) => ({ ...wanted, host }));
  const { host, port } = applyConnectRules(rules.connectRules, wanted);
  const { addresses, failure } = isIP(host) ? { addresses: [host] } : await lookUpAddresses(ask, host);
  if (failure) throw new NetworkFailure(failure.code, failure.message);
  const allowed = addresses.filter((address) => rules.allowPrivate || !nonPublicKind(address));
  if (allowed.length === 0) {
    const [first = ''] = addresses;
    const where = first === wanted.host ? `${first} is` : `${wanted.host} is at ${first},`;
    const kind = nonPublicKind(first);
    const what = `${kind === 'unspecified' ? 'an' : 'a'} ${kind} address`;
    throw new NetworkFailure('private-address', `${where} ${what}; give --allow-private to connect to it`);
  }
  return allowed.map((address) => ({ host: address, port }));
}

/** The first `most` of them. One address of the other family is always among those. */
export function firstAddresses(addresses: HostPort[], most: number): HostPort[] {
  const family = isIP(addresses[0]?.host ?? '');
  const others = addresses.filter(({ host }) => isIP(host) !== family);
  const same = addresses.filter(({ host }) => isIP(host) === family).slice(0, most - Math.min(others.length, 1));
  return [...same, ...others].slice(0, most);
}
