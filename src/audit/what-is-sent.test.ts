import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { distinct, textAt } from '../base/values.js';
import { parseJson } from '../model/document.js';
import { labWith } from '../testing/scenarios.js';
import { audit } from './auditor.js';

const [DEFAULTS] = readFileSync('docs/what-an-audit-sends.md', 'utf8').split('## What each opt-in adds');
const LISTED = [...DEFAULTS.matchAll(/`([^`]+)`/g)].map(([, term]) => term);

/** What tells a kind of request from others. A GET of a URL that the publisher gave has nothing of ours in it. */
function termsOf({ protocol, type, name, method, url, body }): string[] {
  if (protocol === 'dns') return [type, ...name.split('.').filter((label) => label.startsWith('_'))];
  if (protocol !== 'https') return [];
  const { pathname, searchParams } = new URL(url);
  if (method === 'POST') {
    return [
      textAt(parseJson(Buffer.from(body)).document?.value, 'method') ?? pathname.replace(/[\da-f]{16}/, 'RANDOM'),
    ];
  }
  if (method !== 'GET') return [method];
  const fixed = /\/\.well-known\/[^/]+|^\/well-known\/|^\/(?:[^/]+\.(?:json|txt))?$/.exec(pathname) ?? [];
  const isBadgeFile = /^\/(?:report|status)\.json$/.test(pathname);
  return [...(isBadgeFile ? [] : fixed), ...searchParams.keys()];
}

function isListed(term: string): boolean {
  return LISTED.some(
    (one) => one === term || one.startsWith(`${term}/`) || (term[0] === '_' && one.split('.').includes(term)),
  );
}

test.each([
  'agentroot-live',
  'duadp-live',
  'mesh-good',
  'mesh-json-catch-all',
  'node-good',
  'node-badged',
  'trust-badged',
  'mcp-good',
  'mcp-legacy',
  'mcp-metadata-at-origin',
  'nothing-published',
  'blocked-everywhere',
])('the docs list each kind of request in a default audit of %s', async (name) => {
  const lab = await labWith(name);
  await audit(lab.site(name).target, lab.options);
  const terms = distinct(lab.requests.flatMap(termsOf));
  expect(terms).toContain('/.well-known/ossa-agents.json');
  expect(terms.filter((term) => !isListed(term))).toEqual([]);
});
