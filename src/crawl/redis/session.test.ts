import { expect, test } from 'vitest';
import { visitOptions } from '../options.js';
import { mergeOptions } from './session.js';

test("a worker's own flags replace the crawl's, but can only lower a rate", () => {
  const crawl = visitOptions({ resolver: ['127.0.0.1:1'], header: ['A: b'], ipRate: 0 });
  expect(
    mergeOptions(crawl, { resolver: ['127.0.0.1:2'], header: [], rate: 0, ipRate: 7, dnsRate: 9000 }),
  ).toMatchObject({
    ...{ resolver: ['127.0.0.1:2'], header: ['A: b'] },
    ...{ rate: 2, ipRate: 7, dnsRate: 500 },
  });
});
