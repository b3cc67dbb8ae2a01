import { scratchDirectory } from './cli.js';

/** The `suite` option for an auditor's one check, with its wording filled in. */
export function suiteWith(check: object): string[] {
  const rest = {
    title: 'Ours',
    basis: 'convention',
    cite: 'https://a.test/',
    ifNone: 'not-applicable',
    fix: 'Mend it.',
  };
  return [scratchDirectory({ 'ours.yaml': [{ ...rest, ...check }] })];
}
