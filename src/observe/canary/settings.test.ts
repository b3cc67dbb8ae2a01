import { beforeAll, expect, test } from 'vitest';
import { Authority } from '../../lab/authority.js';
import { canarySettings } from './settings.js';

const canary = 'https://canary.test:8443';
let authority: Authority;
const filesFor = async (host, fault?) => {
  const { cert, key } = await authority.certificateFor(host, fault);
  return { canaryCert: cert, canaryKey: key };
};
beforeAll(async () => {
  authority = await Authority.create();
});

test.each([
  canary,
  `${canary}/`,
  ' https://Canary.Test.:8443',
  `${canary}/.well-known/ossa-agents.json`,
  `${canary}/.well-known/duadp.json`,
])('%s names the origin, and its port is listened on', async (url) => {
  const { run, listen } = canarySettings({ canary: url, ...(await filesFor('canary.test')) });
  expect([run, listen]).toEqual([{ url: canary, rounds: 32 }, { port: 8443 }]);
});

test.each([
  ['8080', '127.0.0.1'],
  [':8080', '127.0.0.1'],
  ['[::1]:8080', '::1'],
])('--canary-listen %s is plain HTTP on %s', (canaryListen, host) => {
  expect(canarySettings({ canary, canaryListen })).toEqual({ run: expect.anything(), listen: { host, port: 8080 } });
});

test('a canary on loopback listens nowhere else', async () => {
  const { listen } = canarySettings({ canary: 'https://localhost:8443', ...(await filesFor('localhost')) });
  expect(listen).toEqual({ host: 'localhost', port: 8443 });
});

test('each mistake is named', async () => {
  const sound = { canary, ...(await filesFor('canary.test')) };
  const other = await filesFor('other.test');
  const mistakes = [
    [{ canary: 'http://canary.test' }, 'takes an HTTPS URL'],
    [{ canary: 'canary.test' }, 'takes an HTTPS URL'],
    [{ canary: `${canary}/peers/one` }, `use ${canary}`],
    [{ canaryKey: undefined }, 'go together'],
    [{ canaryCert: sound.canaryKey }, 'holds no PEM certificate'],
    [{ canaryKey: sound.canaryCert }, 'holds no PEM private key'],
    [{ canaryKey: other.canaryKey }, 'is not the key of'],
    [other, 'is not for canary.test, but for DNS:other.test'],
    [await filesFor('canary.test', 'expired'), 'expired on'],
    [{ canaryRounds: 0 }, 'from 1 to 256'],
    [{ canaryWait: 0 }, 'up to 600 seconds'],
    [{ canaryListen: '127.0.0.1:70000' }, 'is not a port'],
  ];
  for (const [change, message] of mistakes) expect(() => canarySettings({ ...sound, ...change })).toThrow(message);
});
