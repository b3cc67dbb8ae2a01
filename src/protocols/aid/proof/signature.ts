import { httpbis } from 'http-message-signatures';
import { type Dictionary, isInnerList, parseDictionary, serializeInnerList, serializeItem } from 'structured-headers';
import { unlessThrown } from '../../../base/errors.js';
import { quote } from '../../../base/secrets.js';
import { type PublicKey, verifies } from '../../../crypto/ed25519.js';
import type { HttpResponse } from '../../../model/exchange.js';
import { fault, type Problem } from '../../../model/problems.js';
import { type Challenge, LABEL, requestHeaders, type Signature } from './challenge.js';

/** Structured Fields keep the last of two with one name, and AID refuses both. Only strings can hold a separator. */
function repeatIn(field: string): string | undefined {
  const members = field.replace(/"(?:[^"\\]|\\.)*"/g, '').split(',');
  const [ours = '', second] = members.filter((member) => member.trim().split(/[=;]/)[0] === LABEL);
  if (second !== undefined) return LABEL;
  const names: string[] = ours.slice(ours.indexOf(')') + 1).match(/(?<=; *)[^ =;]+/g) ?? [];
  return names.find((name, index) => names.indexOf(name) < index);
}

function memberOf(
  name: string,
  { headers }: HttpResponse,
): { member?: ReturnType<Dictionary['get']>; problem?: Problem } {
  const field = headers[name.toLowerCase()] ?? '';
  const dictionary = unlessThrown(() => parseDictionary(field));
  const malformed = (why: string) => ({ problem: fault('malformed-proof', `${name} ${why}`, { found: quote(field) }) });
  if (!dictionary) return malformed('is not a Structured Field dictionary');
  if (!dictionary.has(LABEL)) return malformed(`has no member ${LABEL}`);
  const repeated = repeatIn(field);
  return repeated ? malformed(`gives ${quote(repeated)} twice`) : { member: dictionary.get(LABEL) };
}

/**
 * Reads the RFC 9421 signature of a reply, and verifies it over the request as we sent it. The library's own
 * `verifyMessage` reads the clock, so its answer would not replay.
 */
export function signatureIn(
  response: HttpResponse,
  challenge: Challenge,
  key: PublicKey,
): { signature?: Signature; malformed?: Problem } {
  const [input, sealed] = [memberOf('Signature-Input', response), memberOf('Signature', response)];
  if (!input.member || !sealed.member) return { malformed: input.problem ?? sealed.problem };
  const { member } = input;
  const [bytes] = sealed.member;
  if (!isInnerList(member) || !(bytes instanceof ArrayBuffer)) {
    const message = `${LABEL} is not a list in Signature-Input and a byte sequence in Signature`;
    return { malformed: fault('malformed-proof', message) };
  }
  const components = member[0].map((item) => serializeItem(item));
  const request = { method: 'GET', url: challenge.url, headers: requestHeaders(challenge) };
  const base = unlessThrown(() =>
    httpbis.formatSignatureBase([
      ...httpbis.createSignatureBase({ fields: components }, response, request),
      ['"@signature-params"', [serializeInnerList(member)]],
    ]),
  );
  const isAuthentic = base !== undefined && verifies(key, base, new Uint8Array(bytes));
  return { signature: { components, parameters: Object.fromEntries(member[1]), isAuthentic } };
}
