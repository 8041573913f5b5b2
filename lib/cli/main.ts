#!/usr/bin/env node
import { CommanderError } from 'commander';
import { printFailure } from './output';
import { program } from './program';

// As in `hookwell export | head`.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
  process.exit(1);
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    // Commander has printed its message, or the help that was asked for.
    if (error.exitCode && process.argv.includes('--json')) console.log(JSON.stringify({ error: error.message }));
    process.exitCode = error.exitCode && 2;
  } else {
    printFailure(error as Error);
    process.exitCode = 1;
  }
}
