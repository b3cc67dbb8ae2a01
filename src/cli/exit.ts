import { constants } from 'node:os';

export const EXIT = { pass: 0, fail: 1, usage: 2, inconclusive: 3, absent: 4, interrupted: 130 } as const;

/**
 * The first Ctrl-C or SIGTERM asks for an orderly stop, and a second ends the process at once. The abort's reason is
 * the exit code that a shell would give.
 */
export function stopOnSignal(controller: AbortController): void {
  for (const name of ['SIGINT', 'SIGTERM'] as const) {
    process.once(name, () => controller.abort(128 + constants.signals[name]));
  }
}

/** For a stop in mid-run: visits that were dropped may still be waiting for their turn, and would hold the process. */
export async function exitNow(code: number): Promise<never> {
  await new Promise((resolve) => process.stderr.write('', resolve));
  process.exit(code);
}
