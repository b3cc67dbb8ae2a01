import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';
import { hostOf, parseUrl } from '../base/names.js';
import { distinct } from '../base/values.js';
import { LOOPBACK } from './listener.js';
import type { Site } from './site.js';

const STAYS_HERE = ['loopback', 'unspecified'];

/** An address in a URL needs no DNS, and the lab's flags lift the guard that would stop it. */
function outsideAddressesIn(text: string): string[] {
  return (text.match(/https?:\/\/[\w.:%[\]-]+/gi) ?? [])
    .flatMap((origin) => parseUrl(origin) ?? [])
    .filter((url) => isIP(hostOf(url)) && !STAYS_HERE.includes(ipaddr.process(hostOf(url)).range()))
    .map(({ hostname }) => hostname);
}

/** The `--connect-to` rules. Those for names change the port alone, so that the names are still looked up. */
export function connectRules(sites: Site[], httpsPort: number, closedPort: number): string[] {
  const outside = distinct(sites.flatMap((site) => outsideAddressesIn(site.text)));
  return [
    ...outside.map((address) => `${address}::${LOOPBACK}:${closedPort}`),
    ...sites.flatMap((site) => site.refusing).map((place) => `${place}::${closedPort}`),
    `:::${httpsPort}`,
  ];
}
