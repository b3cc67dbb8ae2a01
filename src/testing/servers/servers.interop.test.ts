import { existsSync } from 'node:fs';
import { Redis } from 'ioredis';
import { expect, it } from 'vitest';
import { Observer } from '../../observe/observer.js';
import { stoppedAfterUse } from '../lifetime.js';
import { openAudit } from '../loopback-audit.js';
import { signUnderPrivateRoot } from './bind.js';
import { startNginx } from './nginx.js';
import { startNsd, zoneText } from './nsd.js';
import { startRedis } from './redis.js';
import { startUnbound } from './unbound.js';

it('fetches from nginx on one connection, through Unbound and a signed zone in NSD', async () => {
  const { zones, trustAnchor } = await signUnderPrivateRoot({ 'example.test': { records: '@ A 127.0.0.1' } });
  const unbound = stoppedAfterUse(await startUnbound(stoppedAfterUse(await startNsd(zones)), trustAnchor));
  const files = { 'example.test/a.json': '{"a":1}' };
  const directives = 'gzip on; gzip_types *; gzip_min_length 1;';
  const nginx = stoppedAfterUse(await startNginx({ names: ['example.test'], files, directives }));
  const { recorder } = await openAudit({ resolver: [unbound.address], ca: nginx.ca, connectTo: [nginx.connectTo] });
  const observer = new Observer(recorder, [trustAnchor]);

  expect(await observer.fetchJson('https://example.test/a.json')).toMatchObject({
    document: { value: { a: 1 } },
    response: { headers: { 'content-encoding': 'gzip' } },
  });
  expect((await observer.fetch('https://example.test/b.json')).problem?.reason).toBe('not-found');
  expect(await observer.dnssec(await observer.lookUp('example.test', 'A'))).toEqual({ status: 'secure' });
  await expect.poll(() => nginx.accessLog().length, { timeout: 30_000 }).toBe(2);
  expect(new Set(nginx.accessLog().map((line) => line.split(' ')[1])).size).toBe(1);
});

it('resolves an unsigned zone with no root above it', async () => {
  const nsd = stoppedAfterUse(await startNsd({ 'example.test': zoneText('example.test', '@ TXT hello') }));
  const { observer } = await openAudit({ resolver: [stoppedAfterUse(await startUnbound(nsd)).address] });
  expect((await observer.lookUp('example.test', 'TXT')).records).toHaveLength(1);
});

it('says why NSD rejects a zone', async () => {
  await expect(startNsd({ test: zoneText('test', '@ A nonsense') })).rejects.toThrow(/nonsense/);
});

it('starts Redis, and leaves nothing behind', async () => {
  const server = stoppedAfterUse(await startRedis());
  const client = new Redis(server.url);
  expect(await client.ping()).toBe('PONG');
  await client.quit();
  await server.stop();
  expect(existsSync(server.dir)).toBe(false);
});
