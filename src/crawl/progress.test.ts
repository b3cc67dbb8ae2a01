import { expect, onTestFinished, test, vi } from 'vitest';
import { ProgressDisplay } from './progress.js';

function shown(isTTY: boolean, dnsSlowedTo?: number): string {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  let text = '';
  const display = new ProgressDisplay({ isTTY, columns: 80, write: (more) => (text += more) });
  const verdicts = { pass: 0, fail: 0, inconclusive: 0, absent: 0, excluded: 0 };
  // A resumed crawl: what was done before must not count towards the rate.
  display.update({ targets: 1_000_000, done: 400_000, found: 3, verdicts });
  vi.advanceTimersByTime(9999);
  display.update({ targets: 1_000_000, done: 401_000, found: 4, verdicts, dnsSlowedTo });
  vi.advanceTimersByTime(1);
  display.notice('odd \x1b[2J name');
  display.end();
  return text;
}

const LINE = '401,000 of 1,000,000 done, 4 found, 100/s, 100 min left';

test('a log gets plain lines', () => {
  expect(shown(false)).toBe(`${LINE}\nassay: odd \\u001b[2J name\n${LINE}\n`);
});

test('a terminal gets one line, redrawn', () => {
  expect(shown(true).split('\r\x1b[K').slice(-3)).toEqual([LINE, 'assay: odd \\u001b[2J name\n', `${LINE}\n`]);
});

test('it shows the rate to which the resolver has slowed the crawl', () => {
  expect(shown(false, 79.6)).toContain(`${LINE}; DNS slowed to 80/s\n`);
});
