import { Command, InvalidArgumentError, Option } from 'commander';
import { SIGNATURE_SCHEMES } from '@/lib/signing/schemes';
import { VERSION } from '@/lib/version';
import { output } from './output';

// Each command is imported when it runs, so that the light ones never load the server.

export const program = new Command('hookwell')
  .description('Signs, delivers, retries and logs your webhooks. Settings come from the environment or from .env.')
  .version(VERSION)
  .option('--json', 'print results as JSON')
  .configureHelp({ showGlobalOptions: true })
  .showHelpAfterError('Add --help for the usage.')
  .exitOverride()
  .hook('preAction', (root) => void (output.json = Boolean(root.opts().json)));

const between = (min: number, max: number) => (text: string) => {
  if (/^\d+$/.test(text.trim()) && Number(text) >= min && Number(text) <= max) return Number(text);
  throw new InvalidArgumentError(`Expected a whole number from ${min} to ${max}.`);
};

const repeated = (value: string, earlier: string[] = []) => [...earlier, value];

const clientCommand = (name: string) =>
  program
    .command(name)
    .option('--url <url>', "the running server's address (default: APP_URL)")
    .option('--key <key>', 'an API key (default: API_KEY)');

program
  .command('start')
  .description('Migrate, then serve the API and the pages and run the worker')
  .option('--dev', 'reload pages when their sources change')
  .action(async (options) => (await import('./commands/start')).startAll(options));

program
  .command('worker')
  .description('Migrate, then run only the worker')
  .action(async () => (await import('./commands/start')).startWorker());

program
  .command('migrate')
  .description('Create or upgrade the tables, and prepare the first admin')
  .action(async () => (await import('./commands/migrate')).migrate());

clientCommand('publish')
  .description('Publish one event, or a JSON Lines file, through a running server')
  .usage('<subscriber> <event-type> <payload> [options]\n       hookwell publish --file <file> [options]')
  .argument('[subscriber]', 'its id or uid')
  .argument('[event-type]', 'such as invoice.paid')
  .argument('[payload]', 'JSON, @file, or - for standard input')
  .option('--event-id <id>', 'your own id; a repeat is refused')
  .option('--channel <channel>', 'send only to endpoints of this channel (repeatable)', repeated)
  .option('--tag <tag>', 'a tag to search by (repeatable)', repeated)
  .option('--deliver-at <time>', 'hold it until then, such as 2030-01-31T09:00:00Z')
  .addOption(
    new Option(
      '--file <file>',
      'an event on each line, or - for standard input; a second run of a file sends none twice',
    ) //
      .conflicts(['eventId', 'channel', 'tag', 'deliverAt']),
  )
  .option(
    '--name <name>',
    "what the file's events are remembered under (default: the file's name; a pipe is new each time)",
  )
  .action(async (subscriber, eventType, payload, options, command: Command) => {
    if (options.file ? subscriber : payload === undefined || options.name) {
      command.error('error: give a subscriber, an event type and a payload, or else --file (and perhaps --name)');
    }
    if (options.file) return (await import('./commands/publish-file')).publishFile(options);
    return (await import('./commands/publish')).publish(subscriber, eventType, payload, options);
  });

clientCommand('listen')
  .description('Run a local receiver that verifies and prints deliveries')
  .argument('[subscriber]', "become one of this subscriber's endpoints until stopped")
  .option('--port <port>', 'the port on 127.0.0.1; 0 takes any free one', between(0, 65535), 4000)
  .option('--secret <secret>', "the endpoint's secret (default: a new one, with a subscriber)")
  .addOption(
    new Option('--scheme <scheme>', 'the signature scheme')
      .choices(SIGNATURE_SCHEMES.filter((scheme) => scheme !== 'custom'))
      .default('standard'),
  )
  .option('--status <code>', 'what to answer; try 500 to watch retries', between(200, 599), 200)
  .action(async (subscriber, options) => (await import('./commands/listen')).listen(subscriber, options));

program
  .command('doctor')
  .description('Check the settings, database, key, clock, worker and SMTP')
  .action(async () => (await import('./commands/doctor')).doctor());

const admin = program.command('admin').description('Create an admin, or reset a password');
const PASSWORD_STDIN = ['--password-stdin', 'read the password from standard input, rather than make one'] as const;

admin
  .command('create')
  .description('Create an admin')
  .argument('<email>')
  .option('--name <name>', "the person's name")
  .addOption(new Option('--role <role>', 'what they may do').choices(['admin', 'support']).default('admin'))
  .option(...PASSWORD_STDIN)
  .action(async (email, options) => (await import('./commands/admin')).create(email, options));

admin
  .command('reset-password')
  .description("Replace an admin's password, and sign them out everywhere")
  .argument('<email>')
  .option(...PASSWORD_STDIN)
  .action(async (email, options) => (await import('./commands/admin')).resetPassword(email, options));

program
  .command('move')
  .description('Copy the embedded database into a PostgreSQL, pending work included')
  .argument('<url>', 'such as postgresql://user:password@host/database')
  .action(async (url) => (await import('./commands/move')).move(url));

program
  .command('import')
  .description('Create or update subscribers and their endpoints from JSON Lines')
  .argument('<file>', 'a subscriber on each line, or - for standard input')
  .option('--dry-run', 'change nothing, and list every line that would fail')
  .option('--overwrite', 'also update subscribers that were changed in Hookwell since their import')
  .action(async (file, options) => (await import('./commands/import')).importFile(file, options));

program
  .command('export')
  .description('Write subscribers, their endpoints and signing secrets as JSON Lines')
  .argument('[file]', 'where to write; - is standard output', '-')
  .option('--with-credentials', 'also write header values, Basic auth and Ed25519 private keys')
  .action(async (file, options) => (await import('./commands/export')).exportFile(file, options));
