import { type Daemon, startDaemon, writeFiles } from './daemon.js';

/** It sends from loopback only, so no question can leave the machine. `more` follows the `server:` clause's own lines. */
function start(trustAnchor: string, more: string): Promise<Daemon> {
  return startDaemon({
    program: 'unbound',
    readyLine: /start of service/,
    prepare(dir, port) {
      writeFiles(dir, {
        'anchor.ds': trustAnchor,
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
  trust-anchor-file: "${dir}/anchor.ds"
  trust-anchor-signaling: no
${more}
`,
      });
      return ['-d', '-c', `${dir}/unbound.conf`];
    },
  });
}

/**
 * A resolver in front of one NSD. It can reach nothing else, as a forwarder follows no referrals. It validates when
 * given `trustAnchor` (DS records in zone-file form).
 */
export function startUnbound(nsd: { port: number }, trustAnchor?: string): Promise<Daemon> {
  return start(
    trustAnchor ?? '',
    `  module-config: "${trustAnchor ? 'validator iterator' : 'iterator'}"
  aggressive-nsec: no
  val-log-level: 2
  ede: yes
forward-zone:
  name: "."
  forward-addr: 127.0.0.1@${nsd.port}`,
  );
}

/**
 * A resolver that iterates and validates, with Unbound's own defaults unless `settings` changes them. `servers` has the
 * loopback port of each zone's server, since a referral cannot name a port. That of `.` replaces the root hints.
 */
export function startStockUnbound(
  servers: { '.': number } & Record<string, number>,
  trustAnchor: string,
  settings = '',
): Promise<Daemon> {
  const stubs = Object.entries(servers).map(
    ([zone, port]) => `stub-zone:\n  name: "${zone}"\n  stub-addr: 127.0.0.1@${port}`,
  );
  return start(trustAnchor, [settings, ...stubs].join('\n'));
}
