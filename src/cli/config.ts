import { dirname, isAbsolute, join } from 'node:path';
import type { Command, Option } from 'commander';
import { messageOf } from '../base/errors.js';
import { nearestName } from '../base/nearest.js';
import { isObject } from '../base/values.js';
import { readYamlFile } from '../engine/yaml-file.js';
import { commaList, repeated } from './flags.js';

const CONFIG_VERSION = 1;

/** These belong to one run. */
const COMMAND_LINE_ONLY = ['config', 'updateBaseline'];

type RefuseSetting = (cause: string) => never;

function textsOf(key: string, value: unknown, refuse: RefuseSetting): string[] {
  return [value].flat().map((item) => {
    if (item === null || item === '') return refuse(`"${key}" has no value`);
    if (typeof item === 'string' || typeof item === 'number') return String(item);
    return refuse(`"${key}" takes text${isObject(item) ? '; put a value that holds ": " or "{" in quotes' : ''}`);
  });
}

/** A flag's value with any path in it taken from `folder`, going by how the flag's help names its argument. */
function withPathFrom(folder: string, { flags, long }: Option, text: string): string {
  const from = (path: string): string => (isAbsolute(path) || path === '-' || path === '' ? path : join(folder, path));
  if (/<(?:file|dir)>/.test(flags) || (flags.includes('<dir|url>') && !text.includes('://'))) return from(text);
  if (flags.includes('[=file]')) return text.replace(/(?<==).*/s, from);
  return long === '--header' ? text.replace(/(?<=^@).*/s, from) : text;
}

function settingOf(option: Option, key: string, value: unknown, folder: string, refuse: RefuseSetting): unknown {
  if (!option.required) {
    if (typeof value !== 'boolean') return refuse(`"${key}" takes true or false`);
    return `--${key}` === option.long && option.negate ? !value : value;
  }
  const isRepeatable = [repeated, commaList].some((parse) => parse === (option.parseArg as unknown));
  if (Array.isArray(value) && !isRepeatable) return refuse(`"${key}" takes one value, not a list`);
  const texts = textsOf(key, value, refuse).map((text) => withPathFrom(folder, option, text));
  try {
    return texts.reduce<unknown>(
      (earlier, text) => (option.parseArg ? option.parseArg(text, earlier) : text),
      undefined,
    );
  } catch (error) {
    return refuse(`"${key}": ${messageOf(error)}`);
  }
}

/**
 * Gives a command the settings of a YAML or JSON file whose keys are its flags, and returns the file's targets.
 * A flag on the command line replaces the file's value for it, lists included.
 */
export function applyConfig(command: Command, file: string): string[] {
  const { value: config, refuse } = readYamlFile<unknown>(file, {});
  if (!isObject(config)) return refuse([], 'a config file holds settings, such as "resolver: 127.0.0.1:5353"');
  const { version = CONFIG_VERSION, targets = [], $schema: _, ...settings } = config;
  if (Number(version) > CONFIG_VERSION)
    refuse(['version'], `this release reads version ${CONFIG_VERSION}; upgrade assay`);
  if (String(version) !== String(CONFIG_VERSION)) refuse(['version'], `"version" takes ${CONFIG_VERSION}`);

  const nameOf = (option: Option): string => option.name().replace(/^no-/, '');
  for (const [key, value] of Object.entries(settings)) {
    const refuseKey: RefuseSetting = (cause) => refuse([key], cause);
    const option = command.options.find((known) => known.name() === key || nameOf(known) === key);
    if (!option) {
      const near = nearestName(key, ['targets', ...command.options.map(nameOf)]);
      return refuseKey(
        `"${key}" is not a flag of assay ${command.name()}${near.isLikely ? `; write "${near.name}"` : ''}`,
      );
    }
    const name = option.attributeName();
    if (COMMAND_LINE_ONLY.includes(name)) refuseKey(`"${key}" can be given only on the command line`);
    if (command.getOptionValueSource(name) === 'cli') continue;
    command.setOptionValueWithSource(name, settingOf(option, key, value, dirname(file), refuseKey), 'config');
  }
  return textsOf('targets', targets, (cause) => refuse(['targets'], cause));
}
