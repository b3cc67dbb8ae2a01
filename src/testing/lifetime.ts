import { afterAll, onTestFinished, TestRunner } from 'vitest';

/** Runs when the current test ends, or the file, if this is called at its top level. Not for use in `beforeAll`. */
export function afterUse(cleanUp: () => unknown): void {
  (TestRunner.getCurrentTest() ? onTestFinished : afterAll)(async () => void (await cleanUp()));
}

export function closedAfterUse<T extends { close(): unknown }>(resource: T): T {
  afterUse(() => resource.close());
  return resource;
}

export function stoppedAfterUse<T extends { stop(): unknown }>(server: T): T {
  afterUse(() => server.stop());
  return server;
}
