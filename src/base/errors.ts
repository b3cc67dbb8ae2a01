/** Something that the person running us can put right. The command line prints the message alone and exits 2. */
export class UsageError extends Error {
  override name = 'UsageError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function codeOf(error: unknown): string {
  return error instanceof Error && 'code' in error ? String(error.code) : '';
}

/** For a parser that throws on bad input, where the cause is of no interest. */
export function unlessThrown<T>(attempt: () => T): T | undefined {
  try {
    return attempt();
  } catch {
    return undefined;
  }
}

/** Whether this process, or the whole machine, has no file descriptor left. */
export function isOutOfFiles(error: unknown): boolean {
  return /^E[MN]FILE$/.test(codeOf(error));
}
