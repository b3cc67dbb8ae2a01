import type { AuditOptions, SuiteOptions } from '../audit/options.js';
import { UsageError } from '../base/errors.js';
import { nearestName } from '../base/nearest.js';
import { isObject } from '../base/values.js';
import type { NetworkOptions } from '../net/options.js';

/**
 * Every option of `T`, so that one which is left out fails the type check. An optional one is `true`, and a required
 * one says what it is, for the message when it is missing.
 */
type OptionTable<T> = { [Name in keyof Required<T>]: object extends Pick<T, Name> ? true : string };

/** A misspelt option would otherwise be ignored, and a filter that is ignored lets everything through. */
export function requireKnown<T>(caller: string, options: T, table: NoInfer<OptionTable<NonNullable<T>>>): T {
  const given = options === undefined ? {} : options;
  if (!isObject(given)) throw new UsageError(`${caller} takes its options as an object`);
  const known = Object.keys(table);
  const stray = Object.keys(given).find((name) => given[name] !== undefined && !known.includes(name));
  if (stray !== undefined) {
    const { name, isLikely } = nearestName(stray, known);
    const all = isLikely ? '' : `. It takes ${known.join(', ')}`;
    throw new UsageError(`${caller} has no option ${JSON.stringify(stray)}; the nearest is "${name}"${all}`);
  }
  for (const [name, meaning] of Object.entries(table)) {
    if (meaning !== true && (given[name] ?? '') === '')
      throw new UsageError(`${caller} needs the option "${name}": ${meaning}`);
  }
  return options;
}

/** The function behind a check of its argument at `position`. */
export function checked<Args extends unknown[], At extends number, Out>(
  name: string,
  call: (...args: Args) => Out,
  position: At,
  table: NoInfer<OptionTable<NonNullable<Args[At]>>>,
): (...args: Args) => Out {
  return (...args) => {
    requireKnown<Args[At]>(name, args[position], table);
    return call(...args);
  };
}

/** The same for a function that rejects, and never throws. */
export const checkedAsync = ((...given: Parameters<typeof checked>) =>
  async (...args: unknown[]) =>
    checked(...given)(...args)) as typeof checked;

export const NETWORK_OPTIONS: OptionTable<NetworkOptions> = {
  resolver: true,
  ca: true,
  proxy: true,
  connectTo: true,
  header: true,
  credentials: true,
  contact: true,
  allowPrivate: true,
  timeout: true,
  rate: true,
  ipRate: true,
  dnsRate: true,
};

export const SUITE_OPTIONS: OptionTable<SuiteOptions> = {
  profile: true,
  only: true,
  skip: true,
  suite: true,
  at: true,
};

export const AUDIT_OPTIONS: OptionTable<AuditOptions> = {
  ...SUITE_OPTIONS,
  ...NETWORK_OPTIONS,
  trustAnchor: true,
  auditor: true,
  endpoints: true,
  queries: true,
  require: true,
  everyAddress: true,
  allowWrites: true,
  probeLimits: true,
  manifest: true,
  from: true,
  zone: true,
  canary: true,
  canaryCert: true,
  canaryKey: true,
  canaryListen: true,
  canaryRounds: true,
  canaryWait: true,
};
