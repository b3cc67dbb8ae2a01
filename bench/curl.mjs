import { atLeast, costOf, scratchFile, timedWithCpu, whole } from './measure.mjs';

/** One handshake and one request a host, with no DNS. Its CPU time is for each host, as a crawl's is. */
export async function curl(nginx, domains) {
  const urls = domains.map((domain) => `url = "https://${domain}/.well-known/agentroot.json"\noutput = "/dev/null"`);
  const reach = ['--noproxy', '*', '--cacert', nginx.caFile, '--connect-to', `::127.0.0.1:${nginx.port}`];
  const args = ['-q', '--silent', '--show-error', '--parallel', ...reach, '--config', scratchFile(urls)];
  const { seconds, cpuSeconds } = await timedWithCpu('curl', args);
  return { seconds, perSecond: domains.length / seconds, cpuMicroseconds: (cpuSeconds * 1e6) / domains.length };
}

export function againstCurl(work, run, floor, least) {
  return {
    work: `${work}, by CPU`,
    measured: `${whole(run.perSecond)}/s; ${costOf(run)}`,
    floor: `curl, one URL a host: ${whole(floor.perSecond)}/s; ${(floor.cpuMicroseconds / 1000).toFixed(1)} ms CPU each`,
    ...atLeast(floor.cpuMicroseconds / run.cpuMicroseconds, least),
  };
}
