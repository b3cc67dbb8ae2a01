// The process that audits for a registry. A document that exhausts its time or memory cannot stall or end the server.
import { once } from 'node:events';
import { constants, getPriority, setPriority } from 'node:os';
import { Auditor } from '../../audit/auditor.js';
import { messageOf } from '../../base/errors.js';
import { openBeside } from '../../store/file.js';
import { readOlderEntries } from '../../store/registry/older-entries.js';
import { Checker } from './checker.js';
import type { Order, Reply, Setup } from './messages.js';

const reply = (message: Reply): void => void process.send?.(message, undefined, undefined, () => {});
const notify = (message: string): void => reply({ kind: 'notice', message });

// A terminal and systemd signal every process of a service. The server says when to stop, by hanging up.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});
process.on('disconnect', () => process.exit());

// Where cores are short, reads come first.
setPriority(Math.min(getPriority() + constants.priority.PRIORITY_BELOW_NORMAL, constants.priority.PRIORITY_LOW));

const [setup] = (await once(process, 'message')) as [Setup];
try {
  const db = openBeside(setup.db);
  const checker = new Checker(db, await Auditor.create(setup.options), setup.options, notify);
  await readOlderEntries(db, notify);
  process.on('message', (order: Order) =>
    checker.check(order).then(
      (next) => reply({ kind: 'stored', name: order.name, next }),
      (error) => reply({ kind: 'put-off', name: order.name, message: messageOf(error) }),
    ),
  );
  reply({ kind: 'ready' });
} catch (error) {
  reply({ kind: 'refused', message: messageOf(error) });
}
