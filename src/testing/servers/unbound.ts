import { type Daemon, startDaemon, writeFiles } from './daemon.js';

/**
 * A resolver in front of one NSD. It can reach nothing else: a forwarder follows no referrals, and it sends from
 * loopback only. It validates when given `trustAnchor` (DS records in zone-file form).
 */
export function startUnbound(nsd: { port: number }, trustAnchor?: string): Promise<Daemon> {
  return startDaemon({
    program: 'unbound',
    readyLine: /start of service/,
    prepare(dir, port) {
      writeFiles(dir, {
        'anchor.ds': trustAnchor ?? '',
        'unbound.conf': `server:
  interface: 127.0.0.1@${port}
  outgoing-interface: 127.0.0.1
  so-reuseport: no
  do-ip6: no
  do-not-query-localhost: no
  username: ""
  chroot: ""
  pidfile: ""
  directory: "${dir}"
  use-syslog: no
  local-zone: "test." nodefault
  module-config: "${trustAnchor ? 'validator iterator' : 'iterator'}"
  trust-anchor-file: "${dir}/anchor.ds"
  trust-anchor-signaling: no
  aggressive-nsec: no
  val-log-level: 2
  ede: yes
forward-zone:
  name: "."
  forward-addr: 127.0.0.1@${nsd.port}
`,
      });
      return ['-d', '-c', `${dir}/unbound.conf`];
    },
  });
}
