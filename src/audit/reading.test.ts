import { expect, test } from 'vitest';
import { parseTarget } from '../base/target.js';
import { Network } from '../net/network.js';
import { labWith } from '../testing/scenarios.js';
import { Auditor, audit } from './auditor.js';

const NAMES = ['agentroot-live', 'trust-agentroot-badged', 'trust-badged', 'mesh-good', 'node-small'];
const lab = await labWith(...NAMES);

/** What an action returns, and the HTTPS requests that it made. */
async function watched(action) {
  const before = lab.requests.length;
  const result = await action();
  return [result, lab.requests.slice(before).filter(({ protocol }) => protocol === 'https')];
}

test.each(NAMES)('reading %s proves what an audit does, and sends no test request', async (name) => {
  const { target, options: own } = lab.site(name);
  const options = { ...lab.options, ...own, endpoints: true, queries: true };
  const network = new Network(options);
  const auditor = await Auditor.create(options);
  const read = () => auditor.read(parseTarget(target), network.open());
  const [profiles, requests] = await watched(read);
  const [, again] = await watched(read).finally(() => network.close());
  const [report, audited] = await watched(() => audit(target, options));

  const agents = Object.entries(profiles).flatMap(([profile, { publication }]) =>
    (publication?.entries ?? []).map(({ agent }) => ({ profile, ...agent })),
  );
  expect(agents).not.toEqual([]);
  expect(agents).toEqual(report.agents);

  const urlsOf = (some) => some.map(({ url }) => url).sort();
  expect(requests.filter(({ method }) => method !== 'GET')).toEqual([]);
  // A made-up name differs from one reading to the next.
  expect(urlsOf(again)).toEqual(urlsOf(requests));
  // A client only turns pages: it tries no filter, limit or search.
  const parameters = requests.flatMap(({ url }) => [...new URL(url).searchParams.keys()]);
  expect(parameters.filter((key) => key !== 'page' && key !== 'limit')).toEqual([]);
  expect(urlsOf(requests).filter((url) => agents.some(({ endpoint }) => url === endpoint))).toEqual([]);
  expect(requests.length).toBeLessThan(audited.length);
});
