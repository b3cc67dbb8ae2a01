/** Control codes, line separators, and marks that reorder or hide text. */
const UNSAFE = /[\p{Cc}\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff]/gu;

/** JSON in which such characters are escapes, so that it is safe to print and its values are the same. */
export function plainJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, null, indent).replace(UNSAFE, (found) => (found === '\n' ? found : plainText(found)));
}

/** Others' text on one line, with nothing that a terminal would act on. */
export function plainText(text: string): string {
  return text.replace(UNSAFE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
