import { readFileSync, statSync } from 'node:fs';
import { Webhook } from 'standardwebhooks';
import { afterAll, expect, test } from 'vitest';
import { verify } from '@/lib/signing/verify';
import { startHookwell } from '../support/hookwell';
import { startReceiver } from '../support/receiver';
import { cli, folder, forTest, jsonLines } from './command';

const [source, target] = await Promise.all([startHookwell(), startHookwell()]);
afterAll(() => Promise.all([source.stop(), target.stop()]));

const importInto = ({ env }, input, ...args) => cli(['import', '-', '--json', ...args], { env, input });
const secretOf = (word) => `whsec_${btoa(word.padEnd(32, '.'))}`;
const url = 'https://example.com/in';
const auditCount = async () => (await target.sql('select count(*) from hookwell.audit_entry'))[0].count;

test('an export moves ids, settings, secrets in their grace period and, only when asked, credentials', async () => {
  const receiver = await forTest(startReceiver());
  const app = (await source.api('POST', '/app', { name: 'Acme', alertEmails: ['ops@example.com'] })).body.id;
  const add = async (fields) => (await source.api('POST', `/app/${app}/endpoint`, fields)).body.id;
  const shared = await add({
    url: `${receiver.url.replace('//', '//ops:url-password@')}shared`,
    secret: secretOf('old'),
    headers: { 'x-token': 'header-value' },
    eventTypes: ['invoice.*'],
    payloadFilter: { total: { $gt: 1 } },
  });
  await source.api('POST', `/app/${app}/endpoint/${shared}/secret/rotate`, { key: secretOf('new') });
  const keyed = await add({ url: `${receiver.url}keyed`, signatureScheme: 'ed25519' });
  const publicKey = (await source.api('GET', `/app/${app}/endpoint/${keyed}/secret`)).body.key;

  const masked = await cli(['export'], { env: source.env });
  expect(masked.stdout).toContain(secretOf('new'));
  expect(masked.stdout).not.toMatch(/url-password|header-value|whsk_/);
  expect(masked.stderr).toContain('--with-credentials');
  expect((await importInto(source, masked.stdout)).json).toMatchObject({ unchanged: 1, failed: [] });
  expect((await importInto(target, masked.stdout)).json.failed).toEqual([
    { line: 1, error: expect.stringMatching(/endpoints\.0\.basicAuth\.password: .*endpoints\.1\.secret: /) },
  ]);

  const cwd = folder({ 'all.jsonl': 'an older, readable file' });
  const { json } = await cli(['export', 'all.jsonl', '--with-credentials', '--json'], { env: source.env, cwd });
  expect(json).toMatchObject({ subscribers: 1, endpoints: 2, maskedEndpoints: 0 });
  expect(statSync(`${cwd}/all.jsonl`).mode & 0o777).toBe(0o600);
  const whole = readFileSync(`${cwd}/all.jsonl`, 'utf8');
  expect((await importInto(target, whole)).json).toMatchObject({ created: 1, endpoints: 2, failed: [] });
  expect((await cli(['export', '--with-credentials'], { env: target.env })).stdout).toContain(whole);

  await target.api('POST', `/app/${app}/msg`, { eventType: 'invoice.paid', payload: { total: 2 } });
  const requests = await receiver.waitFor(2);
  const [one, other] = ['/shared', '/keyed'].map((path) => requests.find((request) => request.path === path));
  expect(one.headers).toMatchObject({ 'x-token': 'header-value', authorization: `Basic ${btoa('ops:url-password')}` });
  for (const word of ['old', 'new']) new Webhook(secretOf(word)).verify(one.body, one.headers);
  verify(other, { scheme: 'ed25519', secret: publicKey, endpointId: keyed });
});

test('a dry run changes nothing and fails where the real run does, and a repeat changes nothing', async () => {
  const records = [
    { uid: 'good', name: null, alertEmails: null, endpoints: [{ url, description: null }, { url }] },
    { uid: 'bad', endpoints: [{ url }, { url: 'example.com' }, { url, secret: 'short' }] },
    { name: 'No uid' },
    { uid: 'good' },
    { uid: 'typo', endpoints: [{ url, event_types: [] }] },
    { uid: 'private', endpoints: [{ url: 'https://10.0.0.5/' }] },
    { uid: 'twice', endpoints: ['a', 'a'].map((uid) => ({ uid, url })) },
  ];
  const file = `\ufeff${jsonLines(records)}\n{"secret": hidden}`.replaceAll('\n', '\r\n');
  const before = await auditCount();
  const dry = await importInto(target, file, '--dry-run');
  expect(dry.code).toBe(1);
  expect(dry.json).toMatchObject({ created: 1, endpoints: 2, generatedSecrets: 2 });
  expect(dry.json.failed.map(({ line, error }) => `${line} ${error}`)).toEqual(
    [
      /^2 endpoints\.1\.url: .*https:\/\/.*endpoints\.2\.secret: /,
      /^3 uid: /,
      /^4 Line 1 has good too/,
      /^5 endpoints\.0\.event_types: /,
      /^6 endpoints\.0\.url: .*ALLOWED_SUBNETS/,
      /^7 endpoints\.1\.uid: /,
      /^9 This is not valid JSON/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
  expect(dry.stdout).not.toContain('hidden');
  expect(await auditCount()).toBe(before);

  expect((await importInto(target, file)).json).toEqual({ ...dry.json, dryRun: false });
  expect((await target.api('GET', '/app/bad')).status).toBe(404);
  const imported = await auditCount();
  expect((await importInto(target, file)).json).toMatchObject({ created: 0, unchanged: 1, generatedSecrets: 0 });
  expect(await auditCount()).toBe(imported);
  expect((await target.api('GET', '/app/good/endpoint')).body.data).toHaveLength(2);
});

test("a corrected secret signs at once, but an old file never undoes the customer's rotation", async () => {
  const receiver = await forTest(startReceiver());
  const file = (secret) =>
    jsonLines([{ uid: 'later', endpoints: [{ uid: 'main', url: receiver.url, signatureScheme: 'github', secret }] }]);
  const stored = async () => (await target.api('GET', '/app/later/endpoint/main/secret')).body.key;
  await importInto(target, file('mistyped'));
  expect((await importInto(target, file('corrected'))).json.updated).toBe(1);
  await target.api('POST', '/app/later/msg', { eventType: 'paid', payload: {} });
  verify((await receiver.waitFor())[0], { scheme: 'github', secret: 'corrected' });

  await target.api('POST', '/app/later/endpoint/main/secret/rotate', { key: 'rotated', gracePeriodSeconds: 0 });
  expect((await importInto(target, file('corrected'))).json.failed[0].error).toMatch(/secret\.rotated.*--overwrite/);
  expect(await stored()).toBe('rotated');
  expect((await importInto(target, file('corrected'), '--overwrite')).code).toBe(0);
  expect(await stored()).toBe('corrected');
});

test('an export of more than one page has each subscriber once', async () => {
  const { env, sql } = await forTest(startHookwell());
  await sql(`insert into hookwell.subscriber (id, name) select 'app_1' || lpad(n::text, 26, '0'), n
    from generate_series(1, 400) n`);
  const lines = (await cli(['export'], { env })).stdout.trim().split('\n');
  expect(lines.map((line) => Number(JSON.parse(line).name))).toEqual(Array.from({ length: 400 }, (_, n) => n + 1));
});
