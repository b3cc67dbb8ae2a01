import { fork } from 'node:child_process';
import { once } from 'node:events';
import { connect, createSecureContext } from 'node:tls';
import { Agent, request } from 'undici';
import { DuadpClient } from '../dist/client.js';
import { atMost, here, medians } from './measure.mjs';

async function timedEach(items, work) {
  const start = performance.now();
  for (const item of items) await work(item);
  return { seconds: (performance.now() - start) / 1000 / items.length };
}

export async function client({ rounds, scale }) {
  const lab = fork(here('client-lab.mjs'), [Math.ceil(100 * scale) + 1]);
  try {
    const [{ options, domains: all }] = await once(lab, 'message');
    const [opener, ...domains] = all;
    const discovering = (profile) => async () => {
      const duadp = new DuadpClient({ ...options, profile, rate: 0, ipRate: 0, dnsRate: 0 });
      const discover = async (domain) => {
        const proven = (await duadp.discover(domain)).filter(({ provenTier }) => provenTier === 'org-verified');
        if (proven.length !== 6) throw new Error(`${domain} gave ${proven.length} proven resources`);
      };
      // A client builds its trust store once, as the floor does before its clock starts.
      await discover(opener);
      const first = await timedEach(domains, discover);
      const repeat = await timedEach(domains, discover);
      await duadp.close();
      return { ...first, repeat: repeat.seconds };
    };

    // undici gets exactly what the lab saw the client ask for, over one new connection for each host.
    const secureContext = createSecureContext({ ca: options.ca });
    const port = Number(options.connectTo.at(-1).split(':').at(-1));
    async function floorFor(measure) {
      await measure();
      lab.send('requests');
      const [requests] = await once(lab, 'message');
      // The lab keeps only its latest requests.
      const paths = requests.map(({ url }) => new URL(url)).filter(({ host }) => host === domains.at(-1));
      const fetching = async () => {
        const dispatcher = new Agent({
          connections: 1,
          connect({ hostname: servername }, done) {
            const socket = connect({ host: '127.0.0.1', port, servername, secureContext }, () => done(null, socket));
            socket.setNoDelay(true);
          },
        });
        const time = await timedEach(domains, async (domain) => {
          for (const { pathname, search } of paths)
            await (await request(`https://${domain}${pathname}${search}`, { dispatcher })).body.text();
        });
        await dispatcher.close();
        return time;
      };
      await fetching();
      return { count: paths.length, ...(await medians(rounds, { ours: measure, bare: fetching })) };
    }

    const { count, ours, bare } = await floorFor(discovering(['duadp-node']));
    const ms = (seconds) => `${(seconds * 1000).toFixed(seconds < 0.001 ? 2 : 1)} ms`;
    return [
      {
        work: '`discover` of a node with six signed resources',
        measured: `${ms(ours.seconds)}; a repeat ${ms(ours.repeat)}`,
        floor: `undici, the same ${count} URLs: ${ms(bare.seconds)}`,
        ...atMost(ours.seconds / bare.seconds, 2),
      },
    ];
  } finally {
    lab.disconnect();
  }
}
