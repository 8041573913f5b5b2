import { describe, expect, test } from 'vitest';
import { db } from '@/lib/db/client';
import { MASK, openCredentials } from '@/lib/engine/credentials';
import { readBranding } from '@/lib/mail/branding';
import { stampsOf } from '@/lib/operations/edit';
import { createEndpoint } from '@/lib/operations/endpoints/create-endpoint';
import { editEndpoint, endpointStamps } from '@/lib/operations/endpoints/edit-endpoint';
import { updateEndpoint } from '@/lib/operations/endpoints/update-endpoint';
import { createEventType, upsertEventType } from '@/lib/operations/event-types/create-event-type';
import { editEventType, eventTypeStamps, updateEventType } from '@/lib/operations/event-types/update-event-type';
import { brandingStamps, editBranding, editSendingAddresses } from '@/lib/operations/install/edit-install';
import { createSubscriber } from '@/lib/operations/subscribers/create-subscriber';
import { editSubscriber, subscriberStamps } from '@/lib/operations/subscribers/edit-subscriber';
import { updateSubscriber } from '@/lib/operations/subscribers/update-subscriber';
import { openInProcess } from '../support/in-process';

await openInProcess();

const admin = { kind: 'admin', role: 'admin', id: 'usr_admin', label: 'admin@example.com' };

/** A form as it was drawn. Each call of the result is a save from another tab that shows it. */
const drawn = (save, from, stamps) => (changes, resolution?) =>
  save({ from, to: { ...from, ...changes }, stamps, resolution });

const refusal = (saving) =>
  saving.then(
    () => expect.unreachable('It was saved.'),
    (error) => error,
  );
const messages = ({ details }) => details.fields.map(({ path, message }) => `${path.join('.')}: ${message}`);

async function auditedChanges(targetId) {
  const where = { targetId, action: { endsWith: '.updated' } };
  return (await db().auditEntry.findMany({ where, orderBy: { id: 'asc' } })).map(({ detail }) => detail.changes);
}

async function endpointForm() {
  const { id: subscriber } = await createSubscriber(admin, { name: 'Acme' });
  const shown = { url: 'https://example.com/in', description: 'Old' };
  const endpoint = await createEndpoint(admin, subscriber, {
    ...shown,
    headers: { 'x-key': 'first-key' },
    basicAuth: { username: 'ops', password: 'first-password' },
  });
  const ref = { subscriber, endpoint: endpoint.id };
  const from = { ...shown, headers: endpoint.headers, basicAuth: endpoint.basicAuth };
  async function stored() {
    const row = await db().endpoint.findUnique({ where: { id: endpoint.id } });
    return { ...row, ...openCredentials(row) };
  }
  return { ref, stored, save: drawn((edit) => editEndpoint(admin, ref, edit), from, endpointStamps(endpoint)) };
}

describe('an endpoint’s form', () => {
  test('saves only what was changed, header by header, even at the same moment', async () => {
    const { save, stored } = await endpointForm();
    await Promise.all([
      save({ headers: { 'x-key': MASK, 'x.one': '1' } }),
      save({ headers: { 'x-key': MASK, 'x-two': '2' } }),
      save({ description: 'New' }),
      save({ url: 'https://example.com/moved' }),
    ]);
    expect(await stored()).toMatchObject({
      url: 'https://example.com/moved',
      description: 'New',
      headers: { 'x-key': 'first-key', 'x.one': '1', 'x-two': '2' },
      basicAuth: { username: 'ops', password: 'first-password' },
    });
    await save({ headers: {} });
    expect((await stored()).headers).toEqual({ 'x.one': '1', 'x-two': '2' });
  });

  test('refuses a change of the same thing, until one of the two is chosen', async () => {
    const { save, stored } = await endpointForm();
    await save({ description: 'Theirs', headers: { 'x-key': 'their-key' } });
    await save({ description: 'Theirs' });
    const mine = { description: 'Mine', headers: { 'x-key': 'my-key' }, url: 'https://example.com/mine' };
    const conflict = await refusal(save(mine));
    expect(messages(conflict)).toEqual([
      'description: Someone else changed it to “Theirs”.',
      'headers.x-key: Someone else replaced it.',
    ]);
    expect((await stored()).url).toBe('https://example.com/in');

    await save(mine, { keep: 'theirs', stamps: conflict.stamps });
    expect(await stored()).toMatchObject({ url: mine.url, description: 'Theirs', headers: { 'x-key': 'their-key' } });
    await save(mine, { keep: 'mine', stamps: conflict.stamps });
    expect(await stored()).toMatchObject(mine);
  });

  test('asks again when the setting changes once more before the choice', async () => {
    const { ref, save } = await endpointForm();
    await save({ description: 'Second' });
    const { stamps } = await refusal(save({ description: 'Mine' }));
    await updateEndpoint(admin, ref, { description: 'Third' });
    expect(messages(await refusal(save({ description: 'Mine' }, { keep: 'mine', stamps })))[0]).toContain('“Third”');
  });

  test('keeps the spaces around a password, and a newer password beside a new user name', async () => {
    const { save, stored } = await endpointForm();
    await save({ basicAuth: { username: 'ops', password: ' new pass ' } });
    await save({ basicAuth: { username: 'root', password: MASK } });
    expect((await stored()).basicAuth).toEqual({ username: 'root', password: ' new pass ' });
    const conflict = await refusal(save({ basicAuth: { username: 'ops', password: 'other' } }));
    expect(messages(conflict)).toEqual(['basicAuth.password: Someone else replaced it.']);
  });
});

test('an event type’s form keeps a newer schema version, and notices one of the same number', async () => {
  const from = { description: '', schemas: { 1: '{"type": "object"}' } };
  const type = await createEventType(admin, { name: 'order.made', ...from });
  const save = drawn((edit) => editEventType(admin, type.name, edit), from, eventTypeStamps(type));
  await save({ schemas: { ...from.schemas, 2: '{"title": "Second"}' } });
  expect(await save({ description: 'New', schemas: { 1: '{"title": "First"}' } })).toMatchObject({
    description: 'New',
    schemas: { 1: { title: 'First' }, 2: { title: 'Second' } },
  });
  const conflict = await refusal(save({ schemas: { ...from.schemas, 2: '{}' } }));
  expect(conflict.details.fields).toMatchObject([{ path: ['schemas', '2'] }]);
});

test('a subscriber’s form keeps a newer alert address', async () => {
  const from = { name: 'Acme', alertEmails: ['a@example.com'] };
  const subscriber = await createSubscriber(admin, from);
  const save = drawn((edit) => editSubscriber(admin, subscriber.id, edit), from, subscriberStamps(subscriber));
  const alertEmails = ['a@example.com', 'b@example.com'];
  await save({ alertEmails });
  expect(await save({ name: 'Acme Ltd' })).toMatchObject({ name: 'Acme Ltd', alertEmails });
  expect(messages(await refusal(save({ alertEmails: [] })))).toEqual([
    'alertEmails: Someone else changed it to “a@example.com, b@example.com”.',
  ]);
});

test('the install’s forms keep newer branding and sending addresses', async () => {
  const branding = await readBranding();
  const from = { name: branding.name, accent: branding.accent, replyTo: null };
  const brand = drawn((edit) => editBranding(admin, edit), from, brandingStamps(branding));
  await brand({ name: 'Northwind' });
  await brand({ accent: '#112233' });
  expect(await readBranding()).toMatchObject({ name: 'Northwind', accent: '#112233' });
  expect((await refusal(brand({ name: 'Other' }))).code).toBe('conflict');

  const none = { sendingAddresses: [] };
  const list = drawn((edit) => editSendingAddresses(admin, edit), none, stampsOf(none));
  await list({ sendingAddresses: ['192.0.2.1'] });
  await list({});
  expect((await refusal(list({ sendingAddresses: ['192.0.2.2'] }))).code).toBe('conflict');
  expect((await db().install.findFirst()).sendingAddresses).toEqual(['192.0.2.1']);
});

describe('the audit log', () => {
  test('has what changed in an endpoint, without its secrets, and nothing for a save that changed nothing', async () => {
    const { ref } = await endpointForm();
    const input = {
      url: 'https://example.com/new?token=in-the-query',
      description: 'Old',
      throttleRate: 5,
      headers: { 'x-key': MASK, 'x-new': 'second-key' },
      basicAuth: { username: 'ops', password: 'second-password' },
    };
    await updateEndpoint(admin, ref, input);
    await updateEndpoint(admin, ref, input);
    expect(await auditedChanges(ref.endpoint)).toEqual([
      {
        url: { from: 'https://example.com/in', to: 'https://example.com/new' },
        urlQuery: { secret: true },
        throttleRate: { from: null, to: 5 },
        'headers.x-new': { secret: true },
        'basicAuth.password': { secret: true },
      },
    ]);
  });

  test('has what changed in a subscriber', async () => {
    const { id } = await createSubscriber(admin, { name: 'Acme', metadata: { plan: 'free', seats: '1' } });
    await updateSubscriber(admin, id, { name: 'Acme', paused: true, metadata: { plan: 'pro', seats: '1' } });
    expect(await auditedChanges(id)).toEqual([
      { paused: { from: false, to: true }, 'metadata.plan': { from: 'free', to: 'pro' } },
    ]);
  });

  test('has what changed in an event type, with a long value cut around the difference', async () => {
    const name = 'order.sent';
    const schemas = (maximum) => ({ 1: { description: 'x'.repeat(5000), maximum } });
    await createEventType(admin, { name, schemas: schemas(1) });
    await updateEventType(admin, name, { schemas: schemas(2), listed: true });
    await upsertEventType(admin, { name, schemas: schemas(2), description: 'Sent' });
    const cut = (maximum) => `…${'x'.repeat(28)}","maximum":${maximum}}`;
    expect(await auditedChanges(name)).toEqual([
      { 'schemas.1': { from: cut(1), to: cut(2) } },
      { description: { from: '', to: 'Sent' } },
    ]);
  });
});
