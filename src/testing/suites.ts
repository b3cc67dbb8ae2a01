import { scratchDirectory } from './cli.js';

/** The `suite` option for an auditor's checks, with their wording filled in. */
export function suiteWith(...checks: object[]): string[] {
  const rest = {
    title: 'Ours',
    basis: 'convention',
    cite: 'https://a.test/',
    ifNone: 'not-applicable',
    fix: 'Mend it.',
  };
  return [scratchDirectory({ 'ours.yaml': checks.map((check) => ({ ...rest, ...check })) })];
}
