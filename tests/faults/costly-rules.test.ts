import { afterAll, expect, test } from 'vitest';
import * as costly from '../support/costly-rules';
import { startHookwell } from '../support/hookwell';
import { range, scene } from '../support/scene';
import { until } from '../support/until';

const hookwell = await startHookwell();
afterAll(() => hookwell.stop());

const addType = async (name, schema) => {
  const { status, text } = await hookwell.api('POST', '/event-type', {
    name,
    validatePayloads: true,
    schemas: { 1: schema },
  });
  expect(status, text).toBe(201);
};

const batch = async (app, events) => {
  const messages = events.map(([eventType, payload]) => ({ app, eventType, payload }));
  const { status, body, text } = await hookwell.api('POST', '/batch/msg?with_content=false', { messages });
  expect(status, text).toBe(202);
  return body.data;
};

const outcomes = (data) => data.map(({ endpointCount, detail }) => endpointCount ?? JSON.stringify(detail));

/** Gives the result of `work`, and how many events of another subscriber went from publish to arrival meanwhile. */
async function beside(work) {
  const other = await scene(hookwell);
  let [served, over] = [0, false];
  const result = work().finally(() => (over = true));
  while (!over) {
    await other.publish();
    await other.receiver.waitFor(++served);
  }
  return { result: await result, served };
}

test('100 endpoints with 4 KB filters get just their events of a full batch, while others are served', async () => {
  const { app, call, receiver } = await scene(hookwell, 200, { payloadFilter: costly.wideFilter(0) });
  for (const n of range(99)) {
    await call('POST', `/app/${app}/endpoint`, {
      url: `${receiver.url}${n + 1}`,
      payloadFilter: costly.wideFilter(n + 1),
    });
  }
  const events = range(1000).map((n) => ['order.paid', costly.widePayload(n)]);
  const { result, served } = await beside(() => batch(app, events));
  expect(outcomes(result)).toEqual(range(1000).map((n) => Number(n < 100)));
  expect(served).toBeGreaterThan(3);
  for (const { path, body } of await receiver.waitFor(100)) expect(JSON.parse(body).wanted).toBe(Number(path.slice(1)));
});

test('100 filters that each list 1,300 objects are matched against 100,000 items', async () => {
  const { app, call, receiver } = await scene(hookwell, 200, { payloadFilter: costly.objectsFilter, paused: true });
  for (const n of range(99)) {
    await call('POST', `/app/${app}/endpoint`, {
      url: receiver.url + n,
      payloadFilter: costly.objectsFilter,
      paused: true,
    });
  }
  const events = [{}, { b: 1 }].map((last) => ['order.paid', costly.manyItems(last)]);
  expect(outcomes(await batch(app, events))).toEqual([100, 0]);
});

test('others are served while a long check runs', async () => {
  await addType('branches', costly.branchesSchema);
  const { app } = await scene(hookwell);
  const { result, served } = await beside(() => batch(app, [['branches', costly.manyItems({ a: 49 }, 10_000)]]));
  expect(outcomes(result)).toEqual([1]);
  expect(served).toBeGreaterThan(3);
});

test('a backtracking pattern, nested references and a cycle each give their verdict, in a batch and from SQL', async () => {
  await addType('company', costly.nameSchema);
  await addType('nested', costly.nestedSchema('allOf', { required: ['n'] }));
  await addType('pet', costly.cyclicSchema);
  const { app, settled } = await scene(hookwell);
  const events = [
    ['company', { name: costly.LONG_NAME }],
    ['company', { name: 'Acme' }],
    ['pet', { name: 'Tom' }],
    ['pet', { name: 'Tom', lives: 9 }],
    ['nested', { n: 1 }],
  ];
  const [pattern, oneOf] = ['must match the pattern', 'exactly one of the allowed forms'].map((text) =>
    expect.stringContaining(text),
  );
  expect(outcomes(await batch(app, events))).toEqual([pattern, 1, oneOf, 1, 1]);
  for (const [type, payload] of events)
    await hookwell.sql('select hookwell.publish($1, $2, $3)', [app, type, JSON.stringify(payload)]);
  await settled('delivered', 6);
});

test('a stored schema that does not compile refuses only its own type, says why, and can be corrected', async () => {
  await addType('broken', {});
  await hookwell.sql(`update hookwell.event_type set schemas = '{"1": {"pattern": "("}}' where name = 'broken'`);
  const { app, call } = await scene(hookwell);
  const events = ['broken', 'order.paid'].map((type) => [type, {}]);
  expect(outcomes(await batch(app, events))).toEqual([
    expect.stringMatching(/schema is not valid.*regular expression/),
    1,
  ]);
  await until('the log line', () => /"eventType":"broken".*schema is not valid/.test(hookwell.output()));
  await call('PATCH', '/event-type/broken', { schemas: { 1: { type: 'object' } } });
  expect(outcomes(await batch(app, events))).toEqual([1, 1]);
});

test('a stored filter that does not compile fails only its own deliveries, which can be resent', async () => {
  const broken = await scene(hookwell, 200, { retrySchedule: '50ms' });
  const sibling = await broken.addEndpoint((_request, _response, count) => (count === 1 ? 500 : 200), {
    retrySchedule: '50ms',
  });
  await hookwell.sql(`update hookwell.endpoint set payload_filter = '{"a": {"$regex": "a"}}' where id = $1`, [
    broken.id,
  ]);
  await sibling.patch({ description: 'Makes the server read the settings again' });
  const { id } = await broken.publish({ n: 1 });
  await sibling.settled('delivered');
  await broken.settled('failed');
  expect(broken.arrived()).toEqual([]);
  const [{ detail }] = await hookwell.sql('select detail from hookwell.attempt where endpoint_id = $1', [broken.id]);
  expect(detail).toMatch(/stored filter is not valid.*\$regex is not supported/);
  await until('the log line', () => new RegExp(`${broken.id}.*payload filter is not valid`).test(hookwell.output()));
  await broken.patch({ payloadFilter: null });
  await broken.resend(id);
  await broken.settled('delivered');
  expect(broken.arrived()).toEqual([1]);
});

test('among 5,000 validated types, a description changes no settings, and a schema only its own type', async () => {
  await costly.addValidatedTypes(hookwell, 5000);
  const { app, call } = await scene(hookwell, 200, { eventTypes: ['none'] });
  const refusedTypes = async () => {
    const data = [];
    for (const page of range(5))
      data.push(
        ...(await batch(
          app,
          range(1000).map((n) => [`type.${page * 1000 + n + 1}`, { n }]),
        )),
      );
    return data.flatMap(({ id }, index) => (id ? [] : index + 1));
  };
  const version = () => hookwell.sql('select settings_version from hookwell.install');
  const timesLogged = () => hookwell.output().match(/"eventType":"type\.2"/g)?.length;
  // It is logged each time that it is compiled.
  await hookwell.sql(`update hookwell.event_type set schemas = '{"1": {"type": "text"}}' where name = 'type.2'`);
  expect(await refusedTypes()).toEqual([2]);

  const before = await version();
  await call('PATCH', '/event-type/type.1', { description: 'Edited' });
  expect(await version()).toEqual(before);
  await call('PATCH', '/event-type/type.1', { schemas: { 1: { required: ['m'] } } });
  expect(await refusedTypes()).toEqual([1, 2]);
  expect(timesLogged()).toBe(1);
});
