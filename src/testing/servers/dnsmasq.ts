import { type Daemon, startDaemon } from './daemon.js';

/** A forwarder in front of one resolver on loopback, as a home router has. */
export function startDnsmasq(upstream: { port: number }, ...flags: string[]): Promise<Daemon> {
  return startDaemon({
    program: 'dnsmasq',
    readyLine: /started, version/,
    prepare: (_, port) => [
      ...['--no-daemon', '--conf-file=/dev/null', '--no-resolv', '--no-hosts', '--bind-interfaces'],
      ...['--listen-address=127.0.0.1', `--port=${port}`, `--server=127.0.0.1#${upstream.port}`, ...flags],
    ],
  });
}
