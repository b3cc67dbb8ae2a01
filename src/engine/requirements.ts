import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '../base/package.js';
import { LEVELS, type Level } from '../model/check.js';
import { readYamlFile } from './yaml-file.js';

/** A rule of a protocol, with the checks that test it or the reason why none does. */
export interface Requirement {
  requirement: string;
  cite: string;
  level: Level;
  checks?: string[];
  unchecked?: string;
}

export const REQUIREMENTS_FILE = /(?:^|\.)requirements\.ya?ml$/;

const text = { type: 'string', minLength: 1 };
const SCHEMA = {
  type: 'array',
  items: {
    type: 'object',
    required: ['requirement', 'cite', 'level'],
    additionalProperties: false,
    properties: {
      requirement: text,
      cite: text,
      level: { enum: LEVELS },
      checks: { type: 'array', items: text, minItems: 1 },
      unchecked: text,
    },
    oneOf: [{ required: ['checks'] }, { required: ['unchecked'] }],
    description: 'a requirement with either "checks" or "unchecked"',
  },
};

export function requirementsOf(profile: string): Requirement[] {
  const directory = packagePath(`suites/${profile}`);
  const files = readdirSync(directory).filter((file) => REQUIREMENTS_FILE.test(file));
  return files
    .sort((a, b) => a.length - b.length)
    .flatMap((file) => readYamlFile<Requirement[]>(join(directory, file), SCHEMA).value);
}
