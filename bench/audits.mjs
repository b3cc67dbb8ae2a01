import { NETWORK_DEFAULTS } from '../dist/net/options.js';
import { startPublishers } from './.build/testing/servers/publishers.js';
import { delayTcp, delayUdp } from './delay.mjs';
import { atLeast, costOf, medians, NO_LIMITS, scratchFile, timed, timedCrawl, whole } from './measure.mjs';

const DELAY = 100;
const SILENT = '127.0.0.2';
const isSilent = (index) => index % 20 === 19;

function curlOf(nginx, urls) {
  const config = scratchFile(urls.flatMap((url) => [`url = "${url}"`, 'output = "/dev/null"']));
  const reach = ['--noproxy', '*', '--cacert', nginx.caFile, '--connect-to', `::127.0.0.1:${nginx.port}`];
  return () => timed('curl', ['-q', '--silent', '--show-error', '--parallel', ...reach, '--config', config]);
}

export async function audits({ rounds, scale }) {
  const count = 2000 * scale;
  const publishers = await startPublishers({ count, addressOf: (index) => (isSilent(index) ? SILENT : '127.0.0.1') });
  const { nsd, nginx, domains } = publishers;
  const [slowWeb, slowDns] = await Promise.all([delayTcp(nginx.port, DELAY, SILENT), delayUdp(nsd.port, DELAY)]);
  try {
    const list = scratchFile(domains);
    const direct = [...publishers.flags(nsd.address), ...NO_LIMITS];
    const slow = ['--connect-to', `:443::${slowWeb.port}`, ...publishers.flags(slowDns.address), ...NO_LIMITS];
    const silent = domains.filter((_, index) => isSilent(index)).length;

    // curl gets exactly what nginx saw a crawl ask for, host by host.
    await timedCrawl(scratchFile([domains[0]]), direct, { pass: 1 });
    const paths = nginx.accessLog().map((line) => line.split(' ')[5]);
    const { sameUrls, oneUrl, plain, delayed } = await medians(rounds, {
      sameUrls: curlOf(
        nginx,
        domains.flatMap((domain) => paths.map((path) => `https://${domain}${path}`)),
      ),
      oneUrl: curlOf(
        nginx,
        domains.map((domain) => `https://${domain}/.well-known/agentroot.json`),
      ),
      plain: () => timedCrawl(list, direct, { pass: count }),
      delayed: () => timedCrawl(list, slow, { pass: count - silent, inconclusive: silent }),
    });
    const delayedRate = count / (delayed.seconds - NETWORK_DEFAULTS.timeout);
    return [
      {
        work: `Full audits of ${whole(count)} publishers`,
        measured: `${whole(plain.perSecond)}/s; ${costOf(plain)}`,
        floor: `curl, the same ${paths.length} URLs a host: ${whole(count / sameUrls.seconds)} hosts/s`,
        ...atLeast(sameUrls.seconds / plain.seconds, 0.4),
      },
      {
        work: 'The same, against one handshake and one request a host',
        measured: `${whole(plain.perSecond)}/s`,
        floor: `curl, one URL a host: ${whole(count / oneUrl.seconds)} hosts/s`,
        ratio: (oneUrl.seconds / plain.seconds).toFixed(2),
      },
      {
        work: `The same, with ${DELAY} ms on each reply and 5% of hosts hanging`,
        measured: `${whole(delayedRate)}/s; ${delayed.seconds.toFixed(1)} s in all, ${whole(delayed.megabytes)} MB`,
        floor: `undelayed: ${whole(plain.perSecond)}/s`,
        ...atLeast(delayedRate / plain.perSecond, 0.5),
      },
    ];
  } finally {
    slowWeb.stop();
    slowDns.stop();
    await publishers.stop();
  }
}
