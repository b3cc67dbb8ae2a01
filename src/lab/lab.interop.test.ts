import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { type Lab, startLab } from './lab.js';

const run = promisify(execFile);

const good = {
  name: 'good',
  dns: {
    '_a TXT': [String.raw`"caf\195\169" "two"`, '"b"', '"b"'],
    '_s._tcp SRV': '10 1 8443 Agents.{domain}.',
    '*.wild TXT': '"any"',
    '*.to CNAME': '_a.example.com.',
    'six AAAA': '::1',
    'big TXT': `"${'a'.repeat(3000)}"`,
  },
  http: { 'agents:8443/doc': { json: { port: 8443 }, gzip: true } },
  with: { 'pin-certificate': {} },
};
const MODES = ['unsigned', 'expired', 'altered', 'stripped', 'wrong-ds'];
const BAD_CERTIFICATES = ['expired', 'not-yet-valid', 'self-signed', 'wrong-name', 'incomplete-chain'];

let lab: Lab;
const fileAfter = (flag: string): string => lab.flags[lab.flags.indexOf(flag) + 1];

beforeAll(async () => {
  lab = await startLab({
    scenarios: [
      good,
      { name: 'example', base: 'good', domain: 'example.com' },
      { name: 'nested', base: 'good', domain: 'in.side.good.test' },
      { name: 'tls', tls: Object.fromEntries(BAD_CERTIFICATES.map((fault) => [fault, fault])) },
      ...MODES.map((dnssec) => ({ name: dnssec, base: 'good', dnssec })),
    ],
  });
  const [, , , tag, algorithm, digestType, digest] = lab.options.trustAnchor.trim().split(' ');
  const anchor = `trust-anchors { . static-ds ${tag} ${algorithm} ${digestType} "${digest}"; };`;
  writeFileSync(`${fileAfter('--trust-anchor')}.conf`, anchor);
});
afterAll(() => lab.close());

async function delv(name: string, type: string): Promise<string> {
  const server = ['@127.0.0.1', '-p', String(lab.dnsPort), '-a', `${fileAfter('--trust-anchor')}.conf`];
  const { stdout, stderr } = await run('delv', [...server, name, type]);
  return stdout + stderr;
}

function curl(url: string) {
  const route = ['--noproxy', '*', '--connect-to', `::127.0.0.1:${lab.httpsPort}`];
  return run('curl', ['-q', '-sS', '--compressed', '--cacert', fileAfter('--ca'), ...route, url]);
}

it.each([
  ['_a.good.test', 'TXT', String.raw`"caf\195\169" "two"`],
  ['_A.Good.TEST', 'TXT', '"b"'],
  ['_s._tcp.good.test', 'SRV', '10 1 8443 agents.good.test.'],
  ['a.b.wild.good.test', 'TXT', '"any"'],
  ['x.to.good.test', 'TXT', '"b"'],
  ['six.good.test', 'AAAA', '::1'],
  ['big.good.test', 'TXT', 'a'.repeat(255)],
  ['_443._tcp.good.test', 'TLSA', '3 1 1 '],
  ['agents.in.side.good.test', 'A', '127.0.0.1'],
])('delv validates %s %s', async (name, type, data) => {
  const output = await delv(name, type);
  expect(output).toMatch(/^; fully validated/);
  expect(output).not.toMatch(/unsigned|failed/);
  expect(output).toContain(data);
});

it.each([
  ['nothing.good.test', 'A', 'nxdomain'],
  ['zzz.test', 'A', 'nxdomain'],
  ['example.org', 'A', 'nxdomain'],
  ['_a.good.test', 'A', 'nxrrset'],
  ['_tcp.good.test', 'TXT', 'nxrrset'],
  ['side.good.test', 'TXT', 'nxrrset'],
  ['x.wild.good.test', 'A', 'nxrrset'],
  ['unsigned.test', 'DS', 'nxrrset'],
])('delv validates the denial of %s %s', async (name, type, kind) => {
  const output = await delv(name, type);
  expect(output).toContain('; negative response, fully validated');
  expect(output).toContain(`ncache ${kind}`);
});

it.each([
  ['unsigned', /^; unsigned answer/],
  ['expired', /RRSIG has expired/],
  ['altered', /RRSIG failed to verify/],
  ['stripped', /insecurity proof failed|no valid RRSIG/],
  ['wrong-ds', /no valid RRSIG|broken trust chain/],
])('delv sees a zone that is %s', async (mode, verdict) => {
  const output = await delv(`_a.${mode}.test`, 'TXT');
  expect(output).toMatch(verdict);
  expect(output).not.toContain('fully validated');
});

it('dig is told to use TCP when it has no EDNS', async () => {
  const { stdout } = await run('dig', ['-r', '@127.0.0.1', '-p', `${lab.dnsPort}`, '+noedns', 'big.good.test', 'TXT']);
  expect(stdout).toContain('Truncated, retrying in TCP mode');
  expect(stdout).toContain('ANSWER: 1,');
});

it('curl accepts the certificate and reaches a route on another port', async () => {
  expect(JSON.parse((await curl('https://agents.example.com:8443/doc')).stdout)).toEqual({ port: 8443 });
});

it.each(BAD_CERTIFICATES)('curl rejects a certificate that is %s', async (fault) => {
  const PEER_FAILED_VERIFICATION = 60;
  await expect(curl(`https://${fault}.tls.test/`)).rejects.toMatchObject({ code: PEER_FAILED_VERIFICATION });
});
