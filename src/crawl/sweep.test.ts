import { expect, onTestFinished, test } from 'vitest';
import { parseTarget } from '../base/target.js';
import { Network } from '../net/network.js';
import { PROTOCOLS } from '../protocols/index.js';
import { hub, plainSite, publisher, worldOf } from '../testing/crawls.js';
import { OptOuts } from './politeness/opt-outs.js';
import { Probe } from './probe.js';
import { sweep } from './sweep.js';

test('the short cut decides only what the probe would decide alike', async () => {
  const dnssec = 'unsigned';
  const { lab } = await worldOf(
    plainSite('empty', { dnssec }),
    plainSite('no-data', { dnssec, dns: { '* A': '127.0.0.1' } }),
    plainSite('spf', { dnssec, dns: { '* TXT': '"v=spf1 -all"' } }),
    plainSite('signed'),
    publisher('zone', { dnssec }),
    hub('node', [], { dnssec }),
  );
  const network = new Network(lab.options);
  onTestFinished(() => network.close());
  const shortened = [];
  for (const { name, domain } of lab.scenarios) {
    if ((await sweep(network.dns, PROTOCOLS, domain)) !== 'nothing') continue;
    shortened.push(name);
    const probe = new Probe(network.open(), new OptOuts([]));
    const probed = await probe.run(parseTarget(domain), { among: PROTOCOLS }, { dnsOnly: true, isListed: true });
    expect(probed).toMatchObject({ verdict: 'absent', reason: 'no-record' });
  }
  expect(shortened).toEqual(['empty', 'no-data']);
});
