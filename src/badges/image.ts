import type { Badge } from '../protocols/kit/badges/credential.js';

const CHARACTER_WIDTH = 6.5;
const PADDING = 7;
const COLOURS = { label: '#444', audited: '#1a7f37', staging: '#8a5a00' };

function segment(text: string, left: number, colour: string): { svg: string; right: number } {
  const length = Math.round(text.length * CHARACTER_WIDTH);
  const width = length + 2 * PADDING;
  const box = `<rect x="${left}" width="${width}" height="20" fill="${colour}"/>`;
  return { svg: `${box}<text x="${left + PADDING}" y="14" textLength="${length}">${text}</text>`, right: left + width };
}

/** Two boxes of text, for a README. The text is not escaped, so it has to be our own. */
export function labelImage(name: string, claim: string, colour: string): string {
  const left = segment(name, 0, COLOURS.label);
  const right = segment(claim, left.right, colour);
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${right.right}" height="20" role="img" aria-label="${name}: ${claim}">`,
    `<title>${name}: ${claim}</title>`,
    `<g fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11">${left.svg}${right.svg}</g>`,
    '</svg>\n',
  ].join('\n');
}

/** It holds none of the publisher's text, and shows its end date since it cannot update itself. */
export function badgeImage({ staging, validUntil, credentialSubject }: Badge): string {
  const name = `${credentialSubject.profile.replace(/[^\w-]/g, '')} conformance`;
  const claim = `${staging ? 'staging' : 'audited'}, until ${validUntil.slice(0, 10)}`;
  return labelImage(name, claim, staging ? COLOURS.staging : COLOURS.audited);
}
