import { type ChildProcess, fork } from 'node:child_process';
import { messageOf, UsageError } from '../../base/errors.js';
import { LIMITS } from '../../base/limits.js';
import { packagePath } from '../../base/package.js';
import type { Notify } from '../../crawl/options.js';
import type { Order, Reply, Setup } from './messages.js';

export type Ending = Extract<Reply, { name: string }> | { kind: 'crashed'; message: string };

/** V8 lets garbage grow with the size of the heap, and by default sizes that for the whole machine. */
const HEAP = ['--max-old-space-size=1024', '--max-semi-space-size=8'];

/** Two tries, each of which stops itself at the limit, and time to store. Only a process that hangs takes longer. */
const LONGEST_CHECK = 4 * LIMITS.auditSeconds * 1000;

/** The registry's side of the process that audits. One that has ended is replaced when it is next needed. */
export class AuditProcess {
  private current?: { child: ChildProcess; ready: Promise<void>; ended: Promise<void> };
  private readonly orders = new Map<string, (ending: Ending) => void>();

  constructor(
    private readonly setup: Setup,
    private readonly notify: Notify,
  ) {}

  get pid(): number | undefined {
    return this.current?.child.pid;
  }

  /** Rejects when the options are wrong. */
  start(): Promise<void> {
    if (this.current) return this.current.ready;
    const child = fork(packagePath('dist/server/checks/audit-main.js'), {
      execArgv: [...process.execArgv.filter((flag) => /^--use-\w+-ca$/.test(flag)), ...HEAP],
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    });
    const ended = new Promise<string>((resolve) => {
      child.on('error', ({ message }) => resolve(message));
      child.on('exit', (code, signal) => resolve(signal ?? `exit code ${code}`));
    }).then((cause) => {
      this.current = undefined;
      for (const end of this.orders.values())
        end({ kind: 'crashed', message: `the process that audits has ended (${cause})` });
    });
    const ready = new Promise<void>((resolve, reject) => {
      ended.then(() => reject(new Error('the process that audits could not start')));
      child.on('message', (reply: Reply) => {
        if ('name' in reply) this.orders.get(reply.name)?.(reply);
        else if (reply.kind === 'notice') this.notify(reply.message);
        else if (reply.kind === 'ready') resolve();
        else {
          reject(new UsageError(reply.message));
          child.kill('SIGKILL');
        }
      });
    });
    this.current = { child, ready, ended };
    child.send?.(this.setup, () => {});
    return ready;
  }

  async check(order: Order): Promise<Ending> {
    const { name } = order;
    try {
      await this.start();
    } catch (error) {
      return { kind: 'put-off', name, message: messageOf(error) };
    }
    const child = this.current?.child;
    const timer = setTimeout(() => child?.kill('SIGKILL'), LONGEST_CHECK);
    const ending = await new Promise<Ending>((end) => {
      this.orders.set(name, end);
      child?.send(order, () => {});
    });
    clearTimeout(timer);
    this.orders.delete(name);
    return ending;
  }

  /** Each result is stored in one transaction, so it can be ended at any moment. */
  async close(): Promise<void> {
    this.current?.child.kill('SIGKILL');
    await this.current?.ended;
  }
}
