import { afterAll, expect, test } from 'vitest';
import { eventTypeName } from '@/lib/operations/fields';
import { startScene } from './scene';

const { hookwell, call, run, subscriber, stop } = await startScene();
afterAll(stop);

const shop = await subscriber('shop', 200);
const publish = (type, payload = '{}') => hookwell.sql(`select hookwell.publish('shop', $1, $2)`, [type, payload]);

test('hookwell.publish raises for exactly the names that the API refuses', async () => {
  const good = ['a.b', 'A-1_b', '...', 'x'.repeat(256), ' a.b\r\n', '\ufeffa.b\u00a0'];
  const bad = ['', ' ', 'two words', 'a\nb', 'a/b', 'a.*', '.', '..', 'größe', 'x'.repeat(257)];
  for (const name of [...good, ...bad]) expect(eventTypeName.safeParse(name).success).toBe(good.includes(name));
  for (const name of bad) await expect(publish(name)).rejects.toThrow('is not the name of an event type');
  for (const name of good) await publish(name);
  expect(await run()).toEqual([]);
  expect(shop.receiver.requests).toHaveLength(good.length);
});

test('it raises for an archived type', async () => {
  await call('POST', '/event-type', { name: 'retired', description: '', archived: true });
  await expect(publish('retired')).rejects.toThrow('the event type "retired" is archived');
});

test('a later rejection is logged, counted, and mailed to the admins at most hourly', async () => {
  const schemas = { 1: { type: 'object', required: ['total'] } };
  await call('POST', '/event-type', { name: 'order', description: '', schemas, validatePayloads: true });
  await publish('order', '{"card": "4242"}');
  await publish('deep', '['.repeat(300) + ']'.repeat(300));

  const [mail, ...others] = await run();
  expect(others).toEqual([]);
  expect(mail.recipients).toEqual(['admin@example.com']);
  expect(mail.subject).toBe('Hookwell rejected 2 events from hookwell.publish()');
  expect(mail.text).toContain('order: 1 event');
  await expect.poll(hookwell.output).toMatch(/"eventType":"order","reason":"[^\n]*total[^\n]*was rejected/);
  const { text: metrics } = await hookwell.api('GET', '/metrics');
  expect(metrics).toMatch(/^hookwell_events_rejected_total 2$/m);
  expect(metrics).toMatch(/^hookwell_rejected_events 2$/m);

  const anHourLater = async () => {
    await hookwell.sql(`update hookwell.install set rejections_alerted_at = now() - interval '61 minutes'`);
    return (await run()).map(({ subject }) => subject);
  };
  await publish('order');
  expect(await run()).toEqual([]);
  expect(await anHourLater()).toEqual([expect.stringContaining('3 events')]);
  expect(await anHourLater()).toEqual([]);
});

test('a reason that quotes a NUL is stored, and holds up no other event', async () => {
  const schemas = { 1: { additionalProperties: { type: 'string' } } };
  await call('POST', '/event-type', { name: 'texts', description: '', schemas, validatePayloads: true });
  await publish('texts', '{"a\\u0000": 1}');
  await run();
  expect(await hookwell.sql('select from hookwell.inbox where rejection is null')).toEqual([]);
});
