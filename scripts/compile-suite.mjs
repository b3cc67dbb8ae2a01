// Reading the YAML and compiling its schemas would take most of a short audit's time, so the build does both.
import { writeFileSync } from 'node:fs';
import standaloneCode from 'ajv/dist/standalone/index.js';
import { COMPILED_SUITE, readSuite } from '../dist/audit/suite.js';
import { createAjv, SCHEMA_RUNTIME } from '../dist/engine/ajv.js';

const suite = await readSuite();
const ajv = createAjv(true);
const runtime = Object.keys(SCHEMA_RUNTIME).join(', ');
const texts = suite.checks.flatMap(({ when, schema }) =>
  [when, schema].filter(Boolean).map((one) => JSON.stringify(one)),
);
const schemas = [...new Set(texts)].map((text) => {
  const code = standaloneCode(ajv, ajv.compile(JSON.parse(text)));
  // A format that is a pattern is written into the code. One that is a function must be there when the code runs.
  for (const [, name] of code.matchAll(/= formats(?:\.|\[")([\w-]+)/g)) {
    if (!(name in SCHEMA_RUNTIME.formats)) throw new Error(`a built-in schema needs "${name}" in src/base/formats.ts`);
  }
  return `${JSON.stringify(text)}({ ${runtime} }) { const module = {}; ${code}; return module.exports; }`;
});

writeFileSync(
  COMPILED_SUITE,
  `export const suite = JSON.parse(${JSON.stringify(JSON.stringify(suite))});\nexport const schemas = {\n${schemas.join(',\n')}\n};\n`,
);
