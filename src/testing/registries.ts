import { onTestFinished } from 'vitest';
import { type Accepted, Registry, type RegistryEvent, type RegistryOptions } from '../server/checks/registry.js';
import type { CheckResult } from '../store/registry/model.js';
import type { World } from './crawls.js';

export interface OpenRegistry {
  registry: Registry;
  index: Registry['index'];
  events: RegistryEvent[];
  /** Submits a target, and waits for its result. */
  check(target: string, more?: { orElse?: string }): Promise<CheckResult | undefined>;
}

/** A registry on a world's database, with no limits on submissions unless asked, until the current test ends. */
export async function registryIn({ lab, db }: World, options: Partial<RegistryOptions> = {}): Promise<OpenRegistry> {
  const events: RegistryEvent[] = [];
  const onEvent = (event: RegistryEvent): void => void events.push(event);
  const registry = await Registry.open({ ...lab.options, db, cooldown: 0, onEvent, ...options });
  onTestFinished(() => registry.close(0));
  const check: OpenRegistry['check'] = async (target, more) => ((await registry.submit(target, more)) as Accepted).done;
  return { registry, index: registry.index, events, check };
}
