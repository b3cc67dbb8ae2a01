import { type Command, InvalidArgumentError } from 'commander';
import { UsageError } from '../../base/errors.js';
import { plural } from '../../base/values.js';

interface Flags {
  fixtures?: string;
  dnsPort?: number;
  httpsPort?: number;
  list?: boolean;
}

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65535) throw new InvalidArgumentError('A port is a number up to 65535.');
  return Number(text);
}

function shellWord(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

async function run({ fixtures, dnsPort, httpsPort, list }: Flags): Promise<void> {
  // Loaded here, since the certificate library is slow to import and `--help` does not need it.
  const { loadScenarios, startLab } = await import('../../lab/lab.js');
  const { domainOf } = await import('../../lab/build-site.js');
  const scenarios = loadScenarios(fixtures);
  if (scenarios.length === 0) throw new UsageError(`there are no scenarios in ${fixtures ?? 'fixtures'} (*.yaml)`);
  if (list) {
    const rows = scenarios.map((scenario) => [scenario.name, domainOf(scenario), scenario.about ?? '']);
    const line = (row: string[]): string => row.map((cell) => cell.replace(/[\s\p{Cc}]+/gu, ' ').trim()).join('\t');
    process.stdout.write(rows.map((row) => `${line(row)}\n`).join(''));
    return;
  }

  const stopped = new Promise((resolve) => {
    for (const signal of STOP_SIGNALS) process.once(signal, resolve);
  });
  const lab = await startLab({ scenarios, dnsPort, httpsPort, keepRequests: 0 });
  const example = lab.scenarios.find(({ expect }) => expect.verdict === 'pass') ?? lab.scenarios[0];
  process.stdout.write(`${lab.flags.map(shellWord).join(' ')}\n`);
  process.stderr.write(
    `Serving ${plural(scenarios.length, 'scenario')}; --list names them, and Ctrl-C stops the lab.\n` +
      'Add the flags that it printed to a command in another terminal:\n' +
      `  assay check ${shellWord(example?.target ?? '')} FLAGS\n`,
  );
  await stopped;
  await lab.close();
}

export function define(command: Command): void {
  command
    .description('serve test publishers over DNS and HTTPS on loopback, and print the flags that lead to them')
    .option('--fixtures <dir>', 'serve the scenarios in this directory instead of the built-in ones')
    .option('--dns-port <port>', 'port for DNS (default: any free one)', parsePort)
    .option('--https-port <port>', 'port for HTTPS (default: any free one)', parsePort)
    .option('--list', 'list the scenarios and exit')
    .action(run);
}
