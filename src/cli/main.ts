#!/usr/bin/env node
import { readdirSync } from 'node:fs';
import { Command, CommanderError } from 'commander';
import { UsageError } from '../base/errors.js';
import { explainFileError } from '../base/files.js';
import { TOOL } from '../base/package.js';
import { plainText } from '../base/plain-text.js';
import { EXIT } from './exit.js';
import { guardStreams } from './streams.js';

/** Each file in `commands/` is the command of that name. Only the one asked for is loaded, to start quickly. */
async function defineCommands(program: Command, asked: string | undefined): Promise<void> {
  const files = readdirSync(new URL('./commands/', import.meta.url));
  const names = files.flatMap((file) => /^([a-z]+)\.js$/.exec(file)?.[1] ?? []);
  for (const name of names.filter((known) => known === asked || !names.includes(asked ?? ''))) {
    const { define }: { define(command: Command): void } = await import(`./commands/${name}.js`);
    define(program.command(name));
  }
}

guardStreams();

const program = new Command('assay')
  .description('Conformance suite and crawler for AI-agent discovery: DUADP and AgentRoot')
  .version(TOOL.version)
  .exitOverride();

try {
  await defineCommands(program, process.argv[2]);
  await program.parseAsync();
} catch (thrown) {
  const error = explainFileError(thrown);
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : EXIT.usage;
  } else if (error instanceof UsageError) {
    console.error(`assay: ${error.message.split('\n').map(plainText).join('\n')}`);
    process.exitCode = EXIT.usage;
  } else {
    // Node's own code for a crash is 1, which would read as a verdict on the target.
    console.error('assay: a bug in this tool stopped the run', error);
    process.exitCode = EXIT.inconclusive;
  }
}
