import ipaddr from 'ipaddr.js';
import { isAtOrUnder } from '../base/names.js';
import { isAskable } from '../net/dns-wire.js';
import { rdataOf, wordsOfString } from '../net/zone/rdata.js';
import { bytesOfWord, nameOfWord, wordsOf } from '../net/zone/words.js';

export const RECORD_TYPES = ['A', 'AAAA', 'CNAME', 'TXT', 'SRV', 'TLSA', 'DNSKEY', 'DS'];

export function ownerName(text: string, domain: string): string {
  const name = nameOfWord(text || '@', domain);
  if (!isAskable(name)) throw new Error(`"${text}" is not a DNS name`);
  if (!isAtOrUnder(name, domain)) throw new Error(`${name} is outside ${domain}; give it a scenario of its own`);
  return name;
}

/** The wire form of a scenario's record, whose type is one of `RECORD_TYPES`. */
export function parseRdata(type: string, text: string, origin: string): Buffer {
  const written = wordsOf(text.replaceAll('\n', ' '));
  // A string's length depends on the domain that is filled in, so a scenario cannot split it.
  const words = type === 'TXT' ? written.map(bytesOfWord).flatMap(wordsOfString) : written;
  const rdata = rdataOf({ type, words, origin, line: 1 }) as Buffer;
  // The lab's flags lift the address guard, so any other address would send a client off this machine.
  if ((type === 'A' || type === 'AAAA') && ipaddr.process(text.trim()).range() !== 'loopback') {
    throw new Error(`not a usable ${type} record: the lab hands out loopback addresses only`);
  }
  return rdata;
}
