import { expect, test } from 'vitest';
import { Pauses } from '../pauses.js';
import { Servers } from './servers.js';
import { HttpsWatch } from './watch.js';

const REFUSED = { failure: { code: 'connection-refused', message: '' } };

/** `addressOf` gives the address at which an origin answers, if it does. */
function watchOver(addressOf) {
  const [notices, controls] = [[], []];
  const reach = async (origin) => {
    const peer = addressOf(origin);
    return peer ? { peer, response: { status: 404, headers: {} } } : REFUSED;
  };
  const servers = new Servers((origin) => {
    controls.push(origin);
    return reach(origin);
  });
  const pauses = new Pauses(0.3, (notice) => notices.push(notice), new AbortController().signal);
  const watch = new HttpsWatch(servers, pauses, { timeout: 1, patience: 0.3 });
  const visit = (origin) =>
    watch.oversee({}, async (watched) => {
      await watched(() => reach(origin))({ url: `${origin}/robots.txt` });
      return { verdict: 'absent' };
    });
  return { notices, controls, visitAll: (origins) => Promise.all(origins.map(visit)) };
}

const originsOf = (count, originOf) => Array.from({ length: count }, (_, index) => `https://${originOf(index)}`);

test('one live server shows that many dead ones are no outage', async () => {
  const { visitAll, notices } = watchOver((origin) => origin === 'https://live.test' && '192.0.2.1');
  await visitAll(['https://live.test']);
  expect(await visitAll(originsOf(12, (index) => `dead${index}.test`))).not.toContain(undefined);
  expect(notices).toEqual([]);
});

test('the hosts of one site, which answer and then fall silent, are no outage', async () => {
  let isDown = false;
  const { visitAll, notices } = watchOver((origin) => !(isDown && origin.endsWith('.fickle.test')) && origin);
  await visitAll(originsOf(3, (index) => `live${index}.test`));
  await visitAll(originsOf(40, (index) => `a${index}.fickle.test`));
  isDown = true;
  expect(await visitAll(originsOf(12, (index) => `b${index}.fickle.test`))).not.toContain(undefined);
  expect(notices).toEqual([]);
});

test('in an outage, a control goes to the port that was silent, and to no other', async () => {
  const { visitAll, controls } = watchOver(() => undefined);
  const origins = originsOf(10, (index) => `node${index}.test:8443`);
  await expect(visitAll(origins)).rejects.toThrow('gave no answer over HTTPS');
  expect(origins).toEqual(expect.arrayContaining(controls));
  expect(controls).not.toEqual([]);
});
