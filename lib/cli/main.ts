import { Command } from 'commander';
import { config } from '@/lib/config';
import { start } from '@/lib/server/start';
import { VERSION } from '@/lib/version';

const program = new Command('hookwell').version(VERSION);

program
  .command('start')
  .description('Migrate, then serve the API and the pages and run the worker')
  .option('--dev', 'reload pages when their sources change')
  .action(async ({ dev }) => {
    const { url, setUpLink, embedded } = await start({ dev });
    if (embedded) console.log(`Using the embedded database in ${config().DATA_DIR}`);
    if (setUpLink) console.log(`Create the first admin: ${setUpLink}`);
    console.log(`Hookwell is running at ${url}`);
  });

try {
  await program.parseAsync();
} catch (error) {
  console.error(`hookwell: ${(error as Error).message}`);
  process.exit(1);
}
