import { expect, onTestFinished, test, vi } from 'vitest';
import { Throttle } from './throttle.js';

/** A throttle with a client that always has another question, and how many it lets through in each second. */
function saturated() {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] });
  onTestFinished(() => void vi.useRealTimers());
  const notices: string[] = [];
  const throttle = new Throttle((notice) => notices.push(notice));
  let sent = 0;
  const start = async () => {
    for (; throttle.isLimiting; sent++) await throttle.turn();
  };
  const inASecond = async () => {
    sent = 0;
    await vi.advanceTimersByTimeAsync(1000);
    return sent;
  };
  return { throttle, notices, start, inASecond };
}

test('slows to less than the resolver managed, speeds up again, and says when it has lifted', async () => {
  const { throttle, notices, start, inASecond } = saturated();
  throttle.slowDown(100);
  void start();
  const seconds = [];
  while (throttle.isLimiting) seconds.push(await inASecond());
  expect(seconds[0]).toBeGreaterThan(75);
  expect(seconds[1]).toBeLessThan(100);
  expect(seconds[9]).toBeGreaterThan(800);
  expect(notices).toEqual([expect.stringContaining('slowing to 80 a second'), expect.stringContaining('full speed')]);
});

test('cuts once for one trouble, by half at most, and lets nothing through while it is held', async () => {
  const { throttle, start, inASecond } = saturated();
  throttle.slowDown(1000);
  throttle.slowDown(10);
  expect(throttle.rate).toBe(800);
  throttle.hold();
  void start();
  expect(await inASecond()).toBe(0);
  throttle.slowDown(10);
  throttle.release();
  expect(throttle.rate).toBe(400);
  expect(await inASecond()).toBeGreaterThan(380);
});
