import { afterAll, expect, test } from 'vitest';
import { startHookwell } from '../support/hookwell';
import { cli, folder, PROGRAM, runToEnd } from './command';

const hookwell = await startHookwell();
afterAll(hookwell.stop);
await hookwell.api('POST', '/app', { name: 'Acme', uid: 'acme' });

const { env } = hookwell;
const line = (n, app = 'acme') => `{"app":"${app}","eventType":"tick","payload":{"n":${n}}}\n`;
const pipe = (input, ...args) => cli(['publish', '--file', '-', ...args], { env, input });

test.each(['echo "$LINE" | "$@" -', '"$@" <(echo "$LINE")', 'echo "$LINE" > file; "$@" /dev/stdin < file'])(
  'the same line is a new event each time in: %s',
  async (script) => {
    const args = ['-c', script, 'bash', process.execPath, PROGRAM, 'publish', '--json', '--file'];
    const run = () => runToEnd('bash', args, { env: { ...env, LINE: line(1) }, cwd: folder() });
    for (const { stdout } of [await run(), await run()]) {
      expect(JSON.parse(stdout)).toMatchObject({ published: 1, alreadyPublished: 0 });
    }
  },
);

test('a pipe with a bad line prints the name that continues it', async () => {
  const first = await pipe(line(2) + line(3, 'typo'));
  const [, name] = /run it again with --name (\S+):/.exec(first.stdout);
  const second = await pipe(line(2) + line(3), '--name', name, '--json');
  expect(second.json).toMatchObject({ published: 1, alreadyPublished: 1 });
});

const utf16 = (text) => Buffer.from(text, 'utf16le');

test.each([
  ['UTF-16, as PowerShell writes it', (text) => utf16(`\ufeff${text}`)],
  ['big-endian UTF-16', (text) => utf16(`\ufeff${text}`).swap16()],
  ['UTF-16 without a byte order mark', utf16],
])('a file in %s is refused by name', async (_name, encode) => {
  const cases = [
    ['.env', ['migrate'], 'DATABASE_URL=postgresql://127.0.0.1/x\r\n'],
    ['events.jsonl', ['publish', '--file', 'events.jsonl'], line(4)],
    ['payload.json', ['publish', 'acme', 'tick', '@payload.json'], '{}'],
    ['subscribers.jsonl', ['import', 'subscribers.jsonl'], '{"uid": "new"}\r\n'],
  ];
  for (const [file, args, text] of cases) {
    const { code, stderr } = await cli(args, { env, files: { [file]: encode(text) } });
    expect([code, stderr]).toEqual([1, expect.stringMatching(`${file} is .*not UTF-8. Save it as UTF-8.`)]);
  }
});

test('a .env or a password in Windows-1252 is refused, not misread', async () => {
  const bytes = (text) => Buffer.from(text, 'latin1');
  const started = await cli(['start'], { files: { '.env': bytes('ADMIN_PASSWORD=größer als zehn') } });
  expect([started.code, started.stderr]).toEqual([1, expect.stringContaining('.env is not UTF-8')]);
  const args = ['admin', 'create', 'new@example.com', '--password-stdin'];
  const created = await cli(args, { env, input: bytes('größer als zehn') });
  expect([created.code, created.stderr]).toEqual([1, expect.stringContaining('The password is not UTF-8')]);
});
