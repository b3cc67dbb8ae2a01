import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '../base/package.js';
import { type Path, readYamlFile, yamlFilesUnder } from '../engine/yaml-file.js';
import { FILE_SCHEMA, refuse, type Scenario } from './scenario.js';

function readScenarios(file: string): Scenario[] {
  const yaml = readYamlFile<Scenario[]>(file, FILE_SCHEMA);
  return yaml.value.map((scenario, index) => ({
    ...scenario,
    origin: { file, refuse: (path: Path, cause: string) => yaml.refuse([index, ...path], cause) },
  }));
}

/** Every scenario under a directory. Each holds its base, so that any subset of them can be served. */
export function loadScenarios(directory?: string): Scenario[] {
  const folder = directory ?? packagePath('fixtures');
  const scenarios = yamlFilesUnder(folder, 'read').flatMap((file) => readScenarios(join(folder, file)));
  return linkBases(scenarios, directory !== undefined);
}

/** Replaces each base's name with the base: one of these scenarios or, failing that, one that ships with the package. */
export function linkBases(scenarios: Scenario[], mayUseShipped = true): Scenario[] {
  const byName = new Map<string, Scenario>();
  for (const scenario of scenarios) {
    const other = byName.get(scenario.name);
    const where = other?.origin ? `, in ${other.origin.file}` : '';
    if (other) refuse(scenario, ['name'], `there is already a scenario named ${scenario.name}${where}`);
    byName.set(scenario.name, scenario);
  }

  let shipped: Scenario[] | undefined;
  const findShipped = (wanted: string): Scenario | undefined => {
    if (!mayUseShipped || !existsSync(packagePath('fixtures'))) return undefined;
    shipped ??= loadScenarios();
    return shipped.find(({ name }) => name === wanted);
  };
  const link = (scenario: Scenario, heirs: Scenario[]): Scenario => {
    const { base } = scenario;
    if (base === undefined) return scenario;
    const line = [...heirs, scenario];
    if (heirs.includes(scenario)) {
      refuse(scenario, ['base'], `the bases go round in a loop: ${line.map(({ name }) => name).join(', ')}`);
    }
    const found = typeof base === 'string' ? (byName.get(base) ?? findShipped(base)) : base;
    return { ...scenario, base: link(found ?? refuse(scenario, ['base'], `there is no scenario named ${base}`), line) };
  };
  return scenarios.map((scenario) => link(scenario, []));
}
