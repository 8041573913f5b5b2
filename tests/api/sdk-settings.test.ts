import { randomBytes } from 'node:crypto';
import { Webhook } from 'standardwebhooks';
import { describe, expect, test } from 'vitest';
import { until } from '../support/until';
import { unique, useHookwell, useReceiver } from './fixtures';
import { expectStatus, idsOf, SDKS, useClients } from './sdks';

const hookwell = useHookwell();

const newSecret = () => `whsec_${randomBytes(24).toString('base64')}`;
const verify = (secret, { body, headers }) => new Webhook(secret).verify(body, headers);

describe.each(SDKS)('svix $version', ({ sdk, upsert, setHeaders, types, rate }) => {
  const { client, setUp } = useClients(hookwell, sdk);

  test('health needs no key', async () => {
    await expect(client('not-a-key').health.get()).resolves.toBeUndefined();
    await expectStatus(client('not-a-key').application.list(), 401);
  });

  test('application', async () => {
    const { application } = client();
    const uid = unique('acme');
    const created = await application.create({ name: ' Acme ', uid, metadata: { plan: 'pro' }, [rate]: 5 });
    expect(created).toMatchObject({ name: 'Acme', uid, metadata: { plan: 'pro' }, [rate]: 5, throttleRate: 5 });
    expect(created.id).toMatch(/^app_[0-9A-Za-z]{27}$/);
    await expectStatus(application.create({ name: 'Other', uid }), 409);
    expect(await application.getOrCreate({ name: 'Other', uid })).toEqual(created);
    expect(await application.get(uid)).toEqual(created);

    await application.patch(created.id, { name: 'Patched' });
    expect(await application.get(uid)).toMatchObject({ name: 'Patched', metadata: { plan: 'pro' }, throttleRate: 5 });
    await hookwell.api('PATCH', `/app/${uid}`, { paused: true, alertEmails: [' Ops@Example.com'] });
    await application[upsert](uid, { name: 'Replaced' });
    const { body: replaced } = await hookwell.api('GET', `/app/${uid}`);
    expect(replaced).toMatchObject({
      name: 'Replaced',
      throttleRate: null,
      paused: true,
      alertEmails: ['ops@example.com'],
    });
    expect(replaced.metadata).toEqual({});

    const second = await application[upsert](`${uid}-b`, { name: 'Second' });
    expect(second.uid).toBe(`${uid}-b`);
    await expectStatus(application.patch(second.id, { uid }), 409);
    expect(await idsOf(application.list({ limit: 2 }))).toEqual([second.id, created.id]);

    await application.delete(uid);
    await expectStatus(application.get(created.id), 404);
    expect(await idsOf(application.list())).not.toContain(created.id);
    expect((await application.getOrCreate({ name: 'Again', uid })).id).not.toBe(created.id);
  });

  test('application.list leaves out subscribers by their endpoints', async () => {
    const { svix, app: enabled } = await setUp();
    const { app: disabled } = await setUp(200, { disabled: true });
    const { uid: bare } = await svix.application.create({ name: 'Bare', uid: unique('bare') });
    const listed = async (options) => {
      const { data } = await svix.application.list(options);
      return [enabled, disabled, bare].filter((uid) => data.some((app) => app.uid === uid));
    };
    expect(await listed({ excludeAppsWithNoEndpoints: true })).toEqual([enabled, disabled]);
    expect(await listed({ excludeAppsWithDisabledEndpoints: true })).toEqual([enabled, bare]);
    await expectStatus(listed({ excludeAppsWithSvixPlayEndpoints: true }), 422);
  });

  test('endpoint', async () => {
    const fields = { [types]: ['order.*'], [rate]: 100, channels: ['eu'], description: 'Orders', metadata: { a: 'b' } };
    const { svix, receiver, app, endpoint, publish } = await setUp(200, fields);
    expect(endpoint).toMatchObject({ ...fields, url: receiver.url, disabled: false });
    expect(await svix.endpoint.get(app, 'main')).toEqual(endpoint);
    await publish({ eventType: 'user.created', channels: ['eu'] });
    await publish({ channels: ['us'] });
    const wanted = await publish({ channels: ['eu'] });
    expect(await idsOf(svix.messageAttempt.listAttemptedMessages(app, 'main'))).toEqual([wanted.id]);
    await receiver.waitFor(1);

    await svix.endpoint.patch(app, 'main', { [types]: null, url: `${receiver.url}moved` });
    await publish({ eventType: 'user.created', channels: ['eu'] });
    expect((await receiver.waitFor(2))[1].path).toBe('/moved');

    const replaced = await svix.endpoint[upsert](app, 'main', { url: receiver.url });
    expect(replaced).toMatchObject({ id: endpoint.id, description: '', channels: null, [rate]: null });
    const second = await svix.endpoint[upsert](app, 'second', { url: receiver.url });
    expect(await idsOf(svix.endpoint.list(app, { order: 'ascending' }))).toEqual([endpoint.id, second.id]);

    await svix.endpoint.delete(app, 'main');
    await expectStatus(svix.endpoint.get(app, endpoint.id), 404);
    expect(await idsOf(svix.messageAttempt.listAttemptedDestinations(app, (await publish()).id))).toEqual([second.id]);
  });

  test('endpoint secrets', async () => {
    const [first, third] = [newSecret(), newSecret()];
    const { svix, receiver, app, publish } = await setUp(200, { secret: first });
    expect(await svix.endpoint.getSecret(app, 'main')).toEqual({ key: first });

    await svix.endpoint.rotateSecret(app, 'main', {});
    const { key: second } = await svix.endpoint.getSecret(app, 'main');
    expect(second).not.toBe(first);
    await publish();
    const [during] = await receiver.waitFor(1);
    expect([verify(first, during), verify(second, during)]).toEqual([{ n: 1 }, { n: 1 }]);

    await svix.endpoint.rotateSecret(app, 'main', { key: third, gracePeriodSeconds: 0 });
    await publish();
    const [, after] = await receiver.waitFor(2);
    expect(verify(third, after)).toEqual({ n: 1 });
    expect(() => verify(second, after)).toThrow();
  });

  test('endpoint headers', async () => {
    const { svix, receiver, app, publish } = await setUp(200, { headers: { 'x-old': '0' } });
    await svix.endpoint[setHeaders](app, 'main', { headers: { 'X-A': '1', 'x-b': '2', 'x-c': '3' } });
    await svix.endpoint.patchHeaders(app, 'main', { headers: { 'x-b': 'two' }, deleteHeaders: ['X-C'] });
    expect(Object.keys((await svix.endpoint.getHeaders(app, 'main')).headers)).toEqual(['x-a', 'x-b']);
    await publish();
    const [{ headers }] = await receiver.waitFor(1);
    expect(['x-old', 'x-a', 'x-b', 'x-c'].map((name) => headers[name])).toEqual([undefined, '1', 'two', undefined]);
  });

  test('eventType, and endpoint.sendExample', async () => {
    const { svix, receiver, app, publish } = await setUp();
    const { eventType } = svix;
    const name = unique('invoice.paid');
    const schemas = { 1: { type: 'object', examples: [{ n: 1 }, { n: 2 }] } };
    const created = await eventType.create({ name, description: 'Paid', schemas, groupName: 'Billing' });
    expect(await eventType.get(name)).toEqual(created);
    expect(created).toMatchObject({ description: 'Paid', schemas, groupName: 'Billing', archived: false });
    await expectStatus(eventType.create({ name, description: '' }), 409);
    await expectStatus(eventType.patch(name, { featureFlags: ['beta'] }), 422);

    const example = await svix.endpoint.sendExample(app, 'main', { eventType: name, exampleIndex: 1 });
    expect(example).toMatchObject({ eventType: name, payload: { n: 2 } });
    const [request] = await receiver.waitFor(1);
    expect([request.headers['webhook-id'], JSON.parse(request.body)]).toEqual([example.id, { n: 2 }]);

    const listed = async (options) => (await eventType.list(options)).data.find((type) => type.name === name);
    await eventType.patch(name, { deprecated: true });
    expect(await listed({ withContent: true })).toMatchObject({ deprecated: true, schemas });
    expect(await listed({ withContent: false })).toMatchObject({ schemas: null });
    await eventType[upsert](name, { description: 'Replaced' });
    expect(await listed()).toMatchObject({ description: 'Replaced', deprecated: false, groupName: null });

    await eventType.delete(name);
    expect(await listed()).toBeUndefined();
    expect(await listed({ includeArchived: true })).toMatchObject({ archived: true });
    await expectStatus(publish({ eventType: name }), 422);
    await eventType.delete(name, { expunge: true });
    await expectStatus(eventType.get(name), 404);
  });

  test('authentication', async () => {
    const { svix, app, endpoint, publish } = await setUp();
    const access = (fields) => svix.authentication.appPortalAccess(app, fields);
    const portal = async (fields) => client((await access(fields)).token);

    const { url, token } = await access({});
    expect(url).toBe(`${hookwell.url}/portal/enter#key=${token}`);
    expect(await idsOf(client(token).endpoint.list(app))).toEqual([endpoint.id]);
    await expectStatus(client(token).message.create(app, { eventType: 'order.placed', payload: {} }), 403);
    await client(token).authentication.logout();
    await expectStatus(client(token).endpoint.list(app), 401);

    const readOnly = await portal({ readOnly: true, capabilities: ['ManageEndpoint'] });
    await expectStatus(readOnly.endpoint.delete(app, 'main'), 403);
    const reader = await portal({ capabilities: ['ViewBase', 'ViewEndpointSecret'] });
    expect(await reader.endpoint.getSecret(app, 'main')).toEqual(await svix.endpoint.getSecret(app, 'main'));
    await expectStatus(reader.endpoint.rotateSecret(app, 'main', {}), 403);
    await expectStatus(reader.messageAttempt.resend(app, (await publish()).id, 'main'), 403);
    await expectStatus(access({ featureFlags: ['beta'] }), 422);

    const [brief, one, other] = [await portal({ expiry: 1 }), await portal({ sessionId: 'one' }), await portal({})];
    await svix.authentication.expireAll(app, { expiry: 3600 });
    await svix.authentication.expireAll(app, { sessionIds: ['one'] });
    await expectStatus(one.endpoint.list(app), 401);
    await until('the link to expire', () =>
      brief.endpoint.list(app).then(
        () => false,
        ({ code }) => code === 401,
      ),
    );
    expect(await idsOf(other.endpoint.list(app))).toEqual([endpoint.id]);
    await svix.authentication.expireAll(app, {});
    await expectStatus(other.endpoint.list(app), 401);

    const uid = unique('new');
    await svix.authentication.appPortalAccess(uid, { application: { name: 'New', uid } });
    expect((await svix.application.get(uid)).name).toBe('New');
  });

  test('operationalWebhook.endpoint', async () => {
    const { endpoint } = client().operationalWebhook;
    const receiver = await useReceiver();
    const [first, second] = [newSecret(), newSecret()];
    const { id } = await endpoint.create({
      url: receiver.url,
      uid: 'ops',
      secret: first,
      [types]: ['endpoint.disabled'],
    });
    expect(await endpoint.get('ops')).toMatchObject({ id, [types]: ['endpoint.disabled'] });
    expect(await idsOf(endpoint.list())).toEqual([id]);
    await endpoint[upsert](id, { url: receiver.url, description: 'Pager', [types]: ['endpoint.disabled'] });
    expect((await endpoint.get(id)).description).toBe('Pager');
    await endpoint.rotateSecret(id, { key: second });
    expect(await endpoint.getSecret(id)).toEqual({ key: second });
    await endpoint[setHeaders](id, { headers: { authorization: 'Bearer pager' } });
    expect((await endpoint.getHeaders(id)).sensitive).toEqual(['authorization']);

    await (await setUp(410)).publish();
    const [request] = await receiver.waitFor(1);
    expect(verify(second, request).type).toBe('endpoint.disabled');
    expect(request.headers.authorization).toBe('Bearer pager');

    await endpoint.delete(id);
    expect(await idsOf(endpoint.list())).toEqual([]);
  });
});
