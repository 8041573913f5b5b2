import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { actAnonymously } from '@/app/_lib/act';
import { list, wholeNumber } from '@/app/_lib/form-data';
import { Detail } from '@/app/admin/audit/detail';
import { SYSTEM } from '@/lib/access/actor';
import { query, sql, transaction } from '@/lib/db/client';
import { parse } from '@/lib/errors';
import { createApiKey } from '@/lib/operations/api-keys/create-api-key';
import { upsertEventType } from '@/lib/operations/event-types/create-event-type';
import { publishEvent } from '@/lib/operations/events/publish';
import { metadata, throttleRate } from '@/lib/operations/fields';
import { createSubscriber } from '@/lib/operations/subscribers/create-subscriber';
import { openInProcess } from '../support/in-process';

await openInProcess();
await createSubscriber(SYSTEM, { name: 'Acme', uid: 'acme' });

function typed(text) {
  const form = new FormData();
  form.set('field', text);
  return [form, 'field'];
}

const refusal = (operation) => actAnonymously(async () => operation(), { refresh: false });
const publish = (input) => refusal(() => publishEvent(SYSTEM, 'acme', { eventType: 'a', payload: '{}', ...input }));

describe('a typed number', () => {
  test.each([
    ['1,000', 1000],
    ['1 000', 1000],
    ['12\u202f345', 12_345],
    ["1'000'000", 1_000_000],
    [' ２５ ', 25],
    ['-3', -3],
    [' ', null],
  ])('%j is %j', (text, number) => expect(wholeNumber(...typed(text))).toBe(number));

  test.each(['1,5', '1.5', '10,00', '0,100', '0x10', '1e3', '30s', 'ten'])('%j is refused', (text) => {
    expect(() => wholeNumber(...typed(text))).toThrow('Enter a whole number, in digits.');
  });

  test('1.000 is ambiguous', () => expect(() => wholeNumber(...typed('1.000'))).toThrow('could mean 1 or 1000'));
});

describe('a typed list', () => {
  test.each([
    ['black friday, sale;eu\r\n\r\nus,', ['black friday', 'sale', 'eu', 'us']],
    ['a@example.com b@example.com', ['a@example.com', 'b@example.com']],
    ['203.0.113.7 203.0.113.0/28\t2001:db8::/32', ['203.0.113.7', '203.0.113.0/28', '2001:db8::/32']],
    ['order:1 order:2', ['order:1 order:2']],
    [' ', []],
  ])('%j is %j', (text, items) => expect(list(...typed(text))).toEqual(items));

  test.each(['tags', 'channels'])('of %s refuses an item with a space, and names it', async (name) => {
    const { fields } = await publish({ [name]: list(...typed('sale, black friday')) });
    expect(fields).toEqual({ [`${name}.1`]: expect.stringMatching(/^“black friday” has a space\. Use /) });
  });
});

describe('a refusal', () => {
  test.each([
    [{ throttleRate }, NaN, 'Throttle: This must be a number.'],
    [{ throttleRate }, 1.5, 'Throttle: This must be a whole number.'],
    [{ throttleRate }, 0, 'Throttle: Use a number that is at least 1.'],
    [{ throttleRate }, 70_000, 'Throttle: Use a number that is at most 65,535.'],
    [{ eventId: z.string() }, undefined, 'Event ID: This is required.'],
    [{ url: z.url() }, 'x', 'URL: This must be a URL, such as https://example.com.'],
    [{ tags: z.array(z.string()).max(1) }, ['a', 'b'], 'Tags: Use at most 1 item.'],
    [{ statuses: z.array(z.enum(['a', 'b', 'c'])) }, ['a', 'x'], 'Statuses (item 2): Use a, b or c.'],
    [{ metadata }, { myKey: 1 }, 'Metadata (myKey): This must be text.'],
    [
      { schemas: z.record(z.string().max(2), z.any()) },
      { abc: 1 },
      'Schemas (abc): This name is not allowed. Use at most 2 characters.',
    ],
    [{ ordered: z.union([z.boolean(), z.null()]) }, 1, 'Ordered: This must be true or false.'],
  ])('of case %# is in plain words', async (shape, value, error) => {
    expect(await refusal(() => parse(z.object(shape), { [Object.keys(shape)[0]]: value }))).toMatchObject({ error });
  });

  test.each([
    [{ lines: [{ total: '1' }] }, 'payload.lines.0.total', '“lines[0].total” must be a number'],
    [{ lines: [{ total: -1 }] }, 'payload.lines.0.total', '“lines[0].total” must be at least 0'],
    [{ currency: 'XXX' }, 'payload.currency', '“currency” must be "EUR" or "USD"'],
    [{ extra: 1 }, 'payload.extra', '“extra” is not an allowed field'],
    [[], 'payload', 'the payload must be an object'],
  ])('of the payload %j names the field', async (payload, path, words) => {
    const lines = { items: { properties: { total: { type: 'number', minimum: 0 } } } };
    const properties = { lines, currency: { enum: ['EUR', 'USD'] } };
    const schemas = { 1: { type: 'object', properties, additionalProperties: false } };
    await upsertEventType(SYSTEM, { name: 'checked', validatePayloads: true, schemas });
    const { fields } = await publish({ eventType: 'checked', payload: JSON.stringify(payload) });
    expect(fields).toEqual({ [path]: `By the event type's schema, ${words}.` });
  });

  test('by an unavailable database names the cause', async () => {
    const { error } = await refusal(() =>
      transaction(async () => {
        await query(sql`set transaction read only`);
        await createApiKey(SYSTEM, { name: 'Backend' });
      }),
    );
    expect(error).toBe('The database is read-only, as a standby is. Try again shortly.');
  });
});

test.each([
  [{ changes: { throttleRate: { from: null, to: 1000 } } }, 'Throttle changed from none to 1,000'],
  [{ changes: { ordered: { from: false, to: true } } }, 'Ordered changed from no to yes'],
  [{ changes: { eventTypes: { from: ['a.b', 'c'], to: [] } } }, 'Event types changed from a.b, c to none'],
  [{ changes: { basicAuth: { secret: true } } }, 'Basic auth changed (secret, so not recorded)'],
  [{ changes: { 'metadata.myKey.a': { from: '1', to: '2' } } }, 'Metadata (myKey.a) changed from 1 to 2'],
  [{ fields: ['url', 'retrySchedule'], origin: 'https://a' }, 'Fields: URL, Retry schedule · Origin: https://a'],
  [{ kind: 'bulkReplay', filter: { tag: 'myTag' }, note: null }, 'Kind: Bulk replay · Tag: myTag'],
  [null, ''],
])('the audit detail %j reads %j', (detail, words) => {
  expect(renderToStaticMarkup(createElement(Detail, { detail })).replace(/<.*?>/g, '')).toBe(words);
});
