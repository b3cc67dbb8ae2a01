import { expect, onTestFinished, test } from 'vitest';
import { parseTarget } from '../../base/target.js';
import { Network } from '../../net/network.js';
import { PROTOCOLS } from '../../protocols/index.js';
import { readCrawls } from '../../store/reader.js';
import { hub, plainSite, publisher, verdictsOf, worldOf, ZONE_PATH } from '../../testing/crawls.js';
import { stoppedAfterUse } from '../../testing/lifetime.js';
import { startFront } from '../../testing/servers/dns-world.js';
import { RCODE } from '../../testing/servers/scripted.js';
import { OptOuts } from '../politeness/opt-outs.js';
import { Probe } from '../probe.js';

const portOf = (lab) => ({ port: Number(lab.options.resolver[0].split(':')[1]) });

test('a sweep decides as the probe would, and asks for DNSSEC records only where it finds something', async () => {
  const dnssec = 'unsigned';
  const { lab, db, run } = await worldOf(
    plainSite('empty', { dnssec }),
    plainSite('no-data', { dnssec, dns: { '* A': '127.0.0.1' } }),
    plainSite('spf', { dnssec, dns: { '* TXT': '"v=spf1 -all"' } }),
    plainSite('parked', { dns: { '* CNAME': 'spf.test.' } }),
    plainSite('signed'),
    publisher('zone'),
    hub('node'),
  );
  const front = stoppedAfterUse(await startFront(portOf(lab), () => undefined));
  const domains = lab.scenarios.map(({ domain }) => domain);
  const rows = await run(domains, { dnsOnly: true, resolver: [front.address] });
  const network = new Network(lab.options);
  onTestFinished(() => network.close());
  for (const domain of domains) {
    const probe = new Probe(network.open(), new OptOuts([]));
    const probed = await probe.run(parseTarget(domain), { among: PROTOCOLS }, { dnsOnly: true, isListed: true });
    expect(rows[domain], domain).toMatchObject(
      probed ? { verdict: probed.verdict, reason: probed.reason } : { verdict: 'pass' },
    );
    const asked = front.queries.filter(({ name }) => name.endsWith(`.${domain}`));
    expect(
      asked.some(({ packet }) => packet.additionals[0].flag_do),
      domain,
    ).toBe(!probed);
  }
  const statuses = await readCrawls(db, ({ sql }) => sql('SELECT dnssec FROM profiles').pluck().all());
  expect(statuses).toEqual(['secure', 'secure']);
});

test.each([
  ['NXDOMAIN', true, RCODE.NXDOMAIN],
  ['SERVFAIL', true, RCODE.SERVFAIL],
  ['SERVFAIL', false, RCODE.SERVFAIL],
  ['silence', true, 'silence'],
  ['silence', false, 'silence'],
])('%s for the first question hides no publisher (--dns-only: %s)', async (_, dnsOnly, fault) => {
  const { lab, run } = await worldOf(hub('node'));
  const isBroken = ({ name }) => name === '_agentroot.node.test';
  const front = stoppedAfterUse(await startFront(portOf(lab), (query) => (isBroken(query) ? fault : undefined)));
  const rows = await run(['node.test'], { dnsOnly, resolver: [front.address], timeout: 3 });
  expect(isBroken(front.queries[0])).toBe(true);
  expect(rows['node.test'].profiles).toContainEqual(expect.objectContaining({ id: 'duadp', verdict: 'pass' }));
});

test('a lame domain is retried after the other undecided targets, and is found if it has come back', async () => {
  const { lab, run, notices } = await worldOf(publisher('lame'), publisher('busy'));
  let asked = 0;
  lab.site('busy').handle(ZONE_PATH, () => (++asked === 1 ? { status: 502 } : undefined));
  const isLame = ({ name }) => name.endsWith('.lame.test') && asked < 2;
  const front = stoppedAfterUse(await startFront(portOf(lab), (query) => (isLame(query) ? RCODE.SERVFAIL : undefined)));
  const rows = await run(['lame.test', 'busy.test'], { resolver: [front.address], retries: 1 });
  expect(verdictsOf(rows)).toEqual(['pass', 'pass']);
  expect(notices.slice(1)).toEqual(Array(2).fill('trying 1 undecided target again'));
});
