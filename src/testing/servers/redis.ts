import { type Daemon, startDaemon } from './daemon.js';

/** An empty Redis that keeps nothing on disk. */
export async function startRedis(...settings: string[]): Promise<Daemon & { url: string }> {
  const redis = await startDaemon({
    program: 'redis-server',
    readyLine: /Ready to accept connections/,
    prepare: (dir, port) => ['--bind', '127.0.0.1', '--port', String(port), '--dir', dir, '--save', '', ...settings],
  });
  return { ...redis, url: `redis://${redis.address}` };
}
