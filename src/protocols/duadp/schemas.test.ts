import { expect, test } from 'vitest';
import { suiteFor } from '../../audit/suite.js';
import { judge } from '../../engine/judge.js';
import { duadp } from './index.js';

const { checks } = await suiteFor([]);
const slowDown = (value) => ({ status: 429, headers: { 'retry-after': value } });

test.each([
  ['txt.trust', { trust: 'gold', proven: 'self-declared' }, 'unknown-tier'],
  ['txt.trust', { trust: 'audited', proven: 'org-verified' }, 'overclaimed'],
  ['txt.trust', { trust: 'verified', proven: 'org-verified' }, 'pass'],
  ['txt.version', { firstField: 'v=ossa1', owner: '_ossa-agent._tcpx.a.test' }, 'wrong-name'],
  ['txt.version', { firstField: 'v=ossa2', owner: 'a.test' }, 'wrong-version'],
  ['mesh.refuses-malformed', { status: 500 }, 'server-error'],
  ['mesh.rate-limited', { status: 503 }, 'wrong-status'],
  ['mesh.retry-after', slowDown('soon'), 'bad-retry-after'],
  ['mesh.retry-after', slowDown('Fri, 01 Jan 2027 00:00:00 GMT'), 'pass'],
])('duadp.%s on %j gives %s', (name, value, expected) => {
  const check = checks.find(({ id }) => id === `duadp.${name}`);
  const facts = { [check.each]: { subjects: [{ label: 'a.test', value }] } };
  const [{ outcome, findings }] = judge([check], duadp, { target: 'a.test', facts, now: 0, optIns: [check.optIn] });
  expect(findings.map(({ reason }) => reason).join() || outcome).toBe(expected);
});
