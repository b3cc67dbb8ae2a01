import { basename, join, sep } from 'node:path';
import { UsageError } from '../base/errors.js';
import { readText } from '../base/files.js';
import { parseHttpsUrl } from '../base/names.js';
import { packagePath, shippedJson } from '../base/package.js';
import { distinct, member, sha256 } from '../base/values.js';
import type { Check, CheckDefinition, Citation, Suite } from '../model/check.js';
import { type Refuse, requireSound } from './definition-rules.js';
import { SOURCES_FILE_SCHEMA, SUITE_FILE_SCHEMA } from './definition-schema.js';
import type { Vocabulary } from './facts.js';
import { SHARED_FOLDER, withFormerStage, withIncluded } from './includes.js';
import { REQUIREMENTS_FILE } from './requirements.js';
import { readYamlFile, yamlFilesUnder } from './yaml-file.js';

type Sources = Record<string, { title: string; url?: string; sections: Record<string, string | [string, string]> }>;

interface LoadedCheck {
  check: Check;
  refuse: Refuse;
}

const BUILT_IN = packagePath('suites');
const SOURCES = /(?:^|\.)sources\.ya?ml$/;

function yamlFiles(directory: string): string[] {
  return yamlFilesUnder(directory, 'read the suite folder').filter((file) => !basename(file).startsWith('.'));
}

function readSources(directory: string): Sources {
  const files = yamlFiles(directory).filter((file) => SOURCES.test(basename(file)));
  return Object.assign({}, ...files.map((file) => readYamlFile(join(directory, file), SOURCES_FILE_SCHEMA).value));
}

let builtInSources: Sources | undefined;
const shippedSources = (): Sources => (builtInSources ??= readSources(BUILT_IN));

function resolveCitation(id: string, sources: Sources): Citation | undefined {
  const link = parseHttpsUrl(id);
  if (link) return { id, document: link.host, section: link.pathname + link.hash, url: id };
  const [name = '', anchor = ''] = id.split('#');
  const source = sources[name];
  const entry = member(source, 'sections', anchor) as string | [string, string] | undefined;
  if (!source || !entry) return undefined;
  const [section = '', url = source.url] = [entry].flat();
  return { id, document: source.title, section, url };
}

export function builtInCitation(id: string): Citation | undefined {
  return resolveCitation(id, shippedSources());
}

/** Wording is left out, and a rule that was only restated keeps its digest, so that `diff` still compares its rows. */
function ruleDigest(check: CheckDefinition): string {
  const { id, level, needs, each, where, ifNone, optIn, forBadge, revision } = check;
  const rule = [check.schema, check.predicate, check.options, check.reason];
  const deciding = [id, level, needs, each, where, ifNone, ...rule, optIn, forBadge, revision];
  const withoutWording = (key: string, value: unknown): unknown =>
    (key === 'description' || key === 'message') && typeof value === 'string' ? undefined : value;
  const digest = sha256(JSON.stringify(check.when ? [...deciding, check.when] : deciding, withoutWording)).slice(0, 16);
  return shippedJson<Record<string, string>>('suites/restated-rules.json')[digest] ?? digest;
}

/** Named outright, or else by the id, the folder, a prerequisite, or a collection that only one profile has. */
function profileOf(check: CheckDefinition, file: string, vocabularies: Vocabulary[]): Vocabulary | undefined {
  const prefixes = [check.id, ...(check.needs ?? [])].map((id) => id.split('.')[0]);
  const hints = check.profile ? [check.profile] : [prefixes[0], ...file.split(sep).reverse(), ...prefixes];
  const [named] = hints.flatMap((hint) => vocabularies.filter(({ id }) => id === hint));
  const owners = vocabularies.filter(({ collections }) => Object.hasOwn(collections, check.each));
  return named ?? (owners.length === 1 && !check.profile ? owners[0] : undefined);
}

function readDirectory(
  directory: string,
  vocabularies: Vocabulary[],
  builtIn?: Map<string, LoadedCheck>,
): LoadedCheck[] {
  const sources = { ...readSources(directory), ...shippedSources() };
  const seen = new Set<string>();
  const entries = yamlFiles(directory)
    .filter((name) => !SOURCES.test(basename(name)) && !REQUIREMENTS_FILE.test(basename(name)))
    .filter((name) => builtIn || !name.startsWith(SHARED_FOLDER + sep))
    .flatMap((name) => {
      const file = readYamlFile<CheckDefinition[]>(join(directory, name), SUITE_FILE_SCHEMA);
      return file.value.map((written, index): LoadedCheck => {
        const refuse: Refuse = (path, cause) => file.refuse([index, ...path], `${written.id}: ${cause}`);
        const definition = withIncluded(written, refuse);
        if (seen.has(definition.id)) refuse(['id'], 'another check has this id');
        seen.add(definition.id);
        const vocabulary = profileOf(definition, join(basename(directory), name), vocabularies);
        if (!vocabulary) {
          const ids = vocabularies.map(({ id }) => id).join(', ');
          refuse(
            [definition.profile ? 'profile' : 'each'],
            `cannot tell which profile has "${definition.each}"; set "profile" to one of ${ids}`,
          );
        }
        const current = builtIn ? withFormerStage(definition, vocabulary, (id) => builtIn.get(id)?.check) : definition;
        requireSound(current, vocabulary, !!builtIn, refuse);
        const citation = resolveCitation(definition.cite, sources);
        if (!citation) refuse(['cite'], `"${definition.cite}" is neither a section in a sources.yaml nor an HTTPS URL`);
        const check = { needs: [], ...current, profile: vocabulary.id, citation, rule: ruleDigest(definition) };
        return { check, refuse };
      });
    });
  if (entries.length === 0) throw new UsageError(`${directory} holds no checks (*.yaml)`);
  return entries;
}

function inDependencyOrder(entries: Map<string, LoadedCheck>): Check[] {
  const ordered = new Set<Check>();
  const visit = ({ check, refuse }: LoadedCheck, trail: string[]): void => {
    if (ordered.has(check)) return;
    if (trail.includes(check.id)) refuse(['needs'], `its needs go in a circle: ${[...trail, check.id].join(' → ')}`);
    for (const [index, id] of check.needs.entries()) {
      const need = entries.get(id);
      if (need?.check.profile === check.profile) visit(need, [...trail, check.id]);
      else refuse(['needs', index], `the ${check.profile} profile has no check "${id}"`);
    }
    ordered.add(check);
  };
  for (const entry of entries.values()) visit(entry, []);
  return [...ordered];
}

/** The built-in checks, then each directory's. A check with a built-in id replaces that one. */
export function loadSuite(vocabularies: Vocabulary[], directories: string[] = []): Suite {
  const builtIn = readDirectory(BUILT_IN, vocabularies);
  const optIns = distinct(builtIn.flatMap(({ check }) => check.optIn ?? []));
  const entries = new Map(builtIn.map((entry) => [entry.check.id, entry]));
  for (const { check, refuse } of directories.flatMap((directory) => readDirectory(directory, vocabularies, entries))) {
    const earlier = entries.get(check.id)?.check;
    if (earlier?.custom) refuse(['id'], 'another check has this id');
    if (check.optIn && !optIns.includes(check.optIn)) {
      refuse(
        ['optIn'],
        `no flag turns "${check.optIn}" on, so the check would never run; there are: ${optIns.join(', ')}`,
      );
    }
    entries.set(check.id, { check: { ...check, custom: earlier ? 'replaced' : 'added' }, refuse });
  }
  const rules = builtIn.map(({ check }) => check.rule);
  return {
    version: readText(join(BUILT_IN, 'VERSION')).trim(),
    digest: sha256(rules.sort().join()),
    checks: inDependencyOrder(entries),
  };
}
