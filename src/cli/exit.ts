export const EXIT = { pass: 0, fail: 1, usage: 2, inconclusive: 3, absent: 4 } as const;
