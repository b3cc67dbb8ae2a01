import { describe, expect, test } from 'vitest';
import { builtInCitation } from '../engine/load.js';
import { requirementsOf } from '../engine/requirements.js';
import { validatorFor } from '../engine/validators.js';
import { LEVELS } from '../model/check.js';
import { COMPANIONS, PROTOCOLS } from '../protocols/index.js';
import { readSuite, VOCABULARIES } from './suite.js';

const { checks } = await readSuite();
const byId = new Map(checks.map((check) => [check.id, check]));
const idsWhere = (isWrong) => checks.filter(isWrong).map(({ id }) => id);

describe.each(VOCABULARIES.map(({ id }) => id))('the requirements of %s', (profile) => {
  const requirements = requirementsOf(profile);

  test('name every check of the profile, and no other', () => {
    const named = new Set(requirements.flatMap((requirement) => requirement.checks ?? []));
    expect([...named].sort()).toEqual(idsWhere((check) => check.profile === profile).sort());
  });

  test('cite known sections', () => {
    expect(requirements.filter(({ cite }) => !builtInCitation(cite))).toEqual([]);
  });
});

describe('the built-in checks', () => {
  test('have ids that start with their profile and hold no level', () => {
    expect(idsWhere(({ id, profile }) => !id.startsWith(`${profile}.`) || /\b(?:must|should|may)\b/.test(id))).toEqual(
      [],
    );
  });

  test('need no weaker check, whose failure would pass for their own', () => {
    const strength = ({ level }) => -LEVELS.indexOf(level);
    expect(idsWhere((check) => check.needs.some((id) => strength(byId.get(id)) < strength(check)))).toEqual([]);
  });

  test('are not a must where no verdict would count them', () => {
    expect(idsWhere(({ level, profile }) => level === 'must' && COMPANIONS.some(({ id }) => id === profile))).toEqual(
      [],
    );
  });

  test('include a must to carry an unanswered look-up', () => {
    for (const { presenceCheck } of PROTOCOLS) expect(byId.get(presenceCheck).level).toBe('must');
  });

  test('have schemas that compile', () => {
    for (const { schema } of checks) if (schema) expect(validatorFor(schema)).toBeTypeOf('function');
  });
});
