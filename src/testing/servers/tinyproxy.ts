import { type Daemon, startDaemon, writeFiles } from './daemon.js';

/** An HTTP proxy on loopback. `directives` are more lines for its configuration. */
export function startTinyproxy(directives = ''): Promise<Daemon> {
  return startDaemon({
    program: 'tinyproxy',
    prepare(dir, port) {
      writeFiles(dir, { 'tinyproxy.conf': `Listen 127.0.0.1\nPort ${port}\nLogLevel Connect\n${directives}\n` });
      return ['-d', '-c', `${dir}/tinyproxy.conf`];
    },
  });
}
