import { join } from 'node:path';
import { expect, it } from 'vitest';
import { readCrawls } from '../store/reader.js';
import { assay, scratchDirectory } from '../testing/cli.js';
import { expectReplays, labWith } from '../testing/scenarios.js';
import { issueCertificate } from '../testing/servers/certificates.js';

const lab = await labWith('agentroot-good');
const at = lab.flags.indexOf('--ca');
const [root, flags] = [lab.flags[at + 1], lab.flags.toSpliced(at, 2)];

async function check(env, ...more) {
  const args = ['check', 'agentroot-good.test', '--no-endpoints', '--format', 'json', ...flags, ...more];
  return JSON.parse((await assay(args, { env })).stdout);
}

async function unrelatedRoot() {
  return join(scratchDirectory({ 'unrelated.pem': (await issueCertificate()).cert }), 'unrelated.pem');
}

it('adds --ca to NODE_EXTRA_CA_CERTS, whose roots make the run staging', async () => {
  const report = await check({ NODE_EXTRA_CA_CERTS: root }, '--ca', await unrelatedRoot());
  expect(report.verdict).toBe('pass');
  expect(report.run.staging).toContain('NODE_EXTRA_CA_CERTS');
  await expectReplays(report);
});

it('does not name that variable when no chain rests on it', async () => {
  const report = await check({ NODE_EXTRA_CA_CERTS: await unrelatedRoot() }, '--ca', root);
  expect(report.verdict).toBe('pass');
  expect(report.run.staging).not.toContain('NODE_EXTRA_CA_CERTS');
});

it("marks a chain that rests on OpenSSL's store", async () => {
  const report = await check({ NODE_EXTRA_CA_CERTS: undefined, NODE_OPTIONS: '--use-openssl-ca', SSL_CERT_FILE: root });
  expect(report.verdict).toBe('pass');
  expect(report.run.staging).toContain('system roots');
});

it('names an unknown issuer and --ca, whatever NODE_TLS_REJECT_UNAUTHORIZED says', async () => {
  const { verdict, results } = await check({ NODE_TLS_REJECT_UNAUTHORIZED: '0' });
  expect(verdict).toBe('fail');
  expect(results.find(({ outcome }) => outcome === 'fail').findings[0].message).toMatch(
    /"assay lab root".*--ca.*inspects TLS/,
  );
});

it('marks a crawl and its reports, and still resumes it', async () => {
  const db = join(scratchDirectory(), 'crawl.db');
  const crawl = () =>
    assay(['crawl', '-', '--db', db, ...flags], { env: { NODE_EXTRA_CA_CERTS: root }, input: 'agentroot-good.test\n' });
  expect((await crawl()).code).toBe(0);
  expect((await crawl()).stderr).toContain('already complete');
  const { settings, verdicts } = await readCrawls(db, (reader) => reader.crawl());
  expect(verdicts.pass).toBe(1);
  expect(settings.run.staging).toContain('NODE_EXTRA_CA_CERTS');
});
