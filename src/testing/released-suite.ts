import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { packagePath } from '../base/package.js';
import type { Check } from '../model/check.js';

interface Released {
  checks: Check[];
  /** By profile. */
  collections: Record<string, Record<string, { fields: string[]; stages: string[] }>>;
}

export const RELEASED_SUITE: Released = JSON.parse(
  gunzipSync(readFileSync(packagePath('src/engine/released/0.1.0.json.gz'))).toString(),
);

/** An auditor's suite that uses all that 0.1.0 offered: its own checks as `old.<id>`, and every field and stage. */
export function suiteOfFirstRelease(): object[] {
  const { checks, collections } = RELEASED_SUITE;
  const named = Object.entries(collections).flatMap(([profile, byName]) =>
    Object.entries(byName).flatMap(([each, { fields, stages }]) => [
      ...stages.map((stage) => ({ profile, each, predicate: 'stage', options: { stage } })),
      { profile, each, schema: { required: fields } },
    ]),
  );
  return [
    ...checks.map(({ id, needs, rule, ...rest }) => ({
      ...rest,
      id: `old.${id}`,
      needs: needs.map((one) => `old.${one}`),
    })),
    ...named.map((check, index) => ({ ...check, level: 'may', id: `named.${index}` })),
  ];
}
