import { isIP } from 'node:net';
import { LIMITS } from '../limits.js';
import { hostOf } from '../names.js';
import { nonPublicKind } from './address-guard.js';
import { lookUpAddresses } from './lookup.js';
import { applyConnectRules, type ConnectRule, type HostPort } from './options.js';
import { type AskDns, NetworkFailure } from './transport.js';

export interface DialRules {
  connectRules: ConnectRule[];
  allowPrivate: boolean;
}

/** Where an origin may be dialled, in order. Names and literals alike end here, so the guard sees every address. */
export async function vettedAddresses(origin: URL, rules: DialRules, ask: AskDns): Promise<HostPort[]> {
  const wanted = { host: hostOf(origin), port: Number(origin.port || 443) };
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
  // One address of the other family is always among those tried.
  const family = isIP(allowed[0] as string);
  const other = allowed.filter((address) => isIP(address) !== family).slice(0, 1);
  const same = allowed.filter((address) => isIP(address) === family).slice(0, LIMITS.addressesTried - other.length);
  return [...same, ...other].map((address) => ({ host: address, port }));
}
