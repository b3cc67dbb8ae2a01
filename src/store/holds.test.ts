import { expect, test } from 'vitest';
import { plainSite, worldOf } from '../testing/crawls.js';

test('a host that asked for a wait is left alone by the next run too', async () => {
  const busy = { '/robots.txt': { status: 429, headers: { 'retry-after': '3600' } } };
  const { run, requestsTo } = await worldOf(plainSite('busy', { http: busy }));
  await run(['busy.test']);
  expect(requestsTo('busy.test')).toHaveLength(1);
  expect((await run(['busy.test'], { again: true }))['busy.test']?.reason).toBe('asked-to-wait');
  expect(requestsTo('busy.test')).toHaveLength(1);
});
