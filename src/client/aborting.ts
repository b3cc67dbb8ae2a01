import { setMaxListeners } from 'node:events';

/** Settles as `work` does, unless the signal aborts first. */
export function untilAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

/**
 * Runs `work` under a signal that aborts when any of these does, and when the work is over.
 * Node 20's `AbortSignal.any` keeps a little of each call for as long as the longest-lived of its signals.
 */
export async function underSignals<T>(
  signals: (AbortSignal | undefined)[],
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const own = new AbortController();
  setMaxListeners(Number.POSITIVE_INFINITY, own.signal);
  const abort = ({ target }: Event): void => own.abort((target as AbortSignal).reason);
  for (const signal of signals) signal?.throwIfAborted();
  for (const signal of signals) signal?.addEventListener('abort', abort);
  try {
    return await work(own.signal);
  } finally {
    for (const signal of signals) signal?.removeEventListener('abort', abort);
    own.abort();
  }
}
