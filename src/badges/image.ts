import { locateDidWeb } from '../crypto/did.js';
import type { Badge } from '../protocols/kit/badges/credential.js';

const CHARACTER_WIDTH = 6.5;
const PADDING = 7;
const LONGEST_NAME = 40;
const COLOURS = { label: '#444', audited: '#1a7f37', staging: '#8a5a00', expired: '#666', revoked: '#b3261e' };
const WIDE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}]/gu;

/** Invisible characters could reorder the words around a name, and XML forbids some. */
function escaped(text: string): string {
  return text.replace(/[\p{C}\p{Zl}\p{Zp}]/gu, '\ufffd').replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

function shortened(name: string): string {
  const characters = [...name];
  return characters.length > LONGEST_NAME ? `${characters.slice(0, LONGEST_NAME - 1).join('')}…` : name;
}

/** An issuer for people to read: the host of a did:web, or both ends of a did:key. */
export function issuerLabel(did: string): string {
  return locateDidWeb(did)?.host ?? `${did.slice(0, 16)}…${did.slice(-4)}`;
}

interface Look {
  status?: 'valid' | 'expired' | 'revoked';
  issuerName?: string;
}

function boxes(title: string, segments: [text: string, colour: string][]): string {
  let right = 0;
  const shapes = segments.map(([text, colour]) => {
    const length = Math.round([...text.replace(WIDE, 'ww')].length * CHARACTER_WIDTH);
    const left = right;
    right += length + 2 * PADDING;
    const box = `<rect x="${left}" width="${right - left}" height="20" fill="${colour}"/>`;
    return `${box}<text x="${left + PADDING}" y="14" textLength="${length}">${escaped(text)}</text>`;
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${right}" height="20" viewBox="0 0 ${right} 20" role="img" aria-label="${escaped(title)}">`,
    `<title>${escaped(title)}</title>`,
    `<g fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11">${shapes.join('')}</g>`,
    '</svg>\n',
  ].join('\n');
}

/** Two boxes of text, for a README. */
export function labelImage(name: string, claim: string, colour: string): string {
  return boxes(`${name}: ${claim}`, [
    [name, COLOURS.label],
    [claim, colour],
  ]);
}

/** It shows its end date, since a copy cannot update itself. */
export function badgeImage(badge: Badge, { status = 'valid', issuerName }: Look = {}): string {
  const { staging, validUntil, issuer, credentialSubject } = badge;
  const agent = `${shortened(credentialSubject.name)} at ${credentialSubject.domain}`;
  const [kind, end] = [staging ? 'staging' : 'audited', validUntil.slice(0, 10)] as const;
  const claim = { valid: `${kind}, until ${end}`, expired: `expired on ${end}`, revoked: 'revoked' }[status];
  return boxes(`${agent}, ${credentialSubject.profile} conformance: ${claim}, by ${issuer}`, [
    [agent, COLOURS.label],
    [claim, COLOURS[status === 'valid' ? kind : status]],
    [`by ${shortened(issuerName ?? issuerLabel(issuer))}`, COLOURS.label],
  ]);
}
