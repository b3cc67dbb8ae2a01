import { shown } from './shown.js';

/** A publisher's text in a place of limited size. Masking comes first, since a clipped secret would no longer match. */
export function clipped(text: string, most: number): string {
  const whole = shown(text);
  return whole.length > most ? `${whole.slice(0, most - 1).toWellFormed()}…` : whole;
}
