import { afterAll, beforeAll, expect, test } from 'vitest';
import { validExamplesOf } from '@/lib/operations/endpoints/examples';
import { startHookwell } from '../support/hookwell';
import { refusedAt } from './fixtures';

let hookwell;
beforeAll(async () => void (hookwell = await startHookwell()));
afterAll(() => hookwell?.stop());

const create = (body) => hookwell.api('POST', '/event-type', body);
const call = (method, name, body?) => hookwell.api(method, `/event-type/${name}`, body);

test('a schema keeps its digits and its order, until something else replaces it', async () => {
  const schema = '{"properties":{"zebra":{"maximum":9223372036854775807},"404":{"title":"a \\" b"},"a":{}}}';
  await create(`{"name": "exact", "schemas": { "1": ${schema.replace(':', ' :\n')} }}`);
  await call('PATCH', 'exact', { description: 'Changed' });
  expect((await call('GET', 'exact')).text).toContain(`"schemas":{"1":${schema}}`);
  expect((await hookwell.api('GET', '/event-type')).text).toContain(schema);

  // As the last release writes it.
  await hookwell.sql(`update hookwell.event_type set schemas = '{"2": {"type": "object"}}' where name = 'exact'`);
  expect((await call('GET', 'exact')).body.schemas).toEqual({ 2: { type: 'object' } });
  expect(await refusedAt(call('PATCH', 'exact', { schemas: { 1: '{}' } }))).toBe('body.schemas.1');
});

test('an example that breaks its schema is refused, whichever of the two comes last', async () => {
  const schemas = { 1: { required: ['total'] } };
  expect(await refusedAt(create({ name: 'fit', schemas, example: {} }))).toBe('body.example');
  const inSchema = { 1: { ...schemas[1], examples: [{ total: 1 }, {}] } };
  expect(await refusedAt(create({ name: 'fit', schemas: inSchema }))).toBe('body.schemas.1');
  expect((await create({ name: 'fit', schemas, example: { total: 1 } })).status).toBe(201);

  const newer = { ...schemas, 2: { required: ['sum'] } };
  expect(await refusedAt(call('PATCH', 'fit', { example: {} }))).toBe('body.example');
  expect(await refusedAt(call('PUT', 'fit', { schemas: newer }))).toBe('body.example');
  expect((await call('PATCH', 'fit', { schemas: newer, example: { sum: 1 } })).status).toBe(200);

  await hookwell.sql(`update hookwell.event_type set example = '{}' where name = 'fit'`);
  expect((await call('PATCH', 'fit', { deprecated: true })).status).toBe(200);
});

test('each version has its own examples, and a stored one that breaks its schema is left out', async () => {
  const schemas = { 1: { examples: [{ total: 1 }] }, 2: {}, 10: { required: ['sum'], examples: [{ sum: 2 }] } };
  const type = { schemas, example: '{"sum":1}' };
  expect(await validExamplesOf(type)).toEqual(['{"sum":1}', '{"sum":2}']);
  expect(await validExamplesOf(type, '1')).toEqual(['{"total":1}']);
  expect(await validExamplesOf(type, '2')).toEqual([]);
  expect(await validExamplesOf({ schemas, example: '{}' })).toEqual(['{"sum":2}']);
});

test('creating an archived type restores it, and never loses a schema', async () => {
  const kept = { schemas: { 1: { type: 'object' }, 2: { required: ['n'] } }, validatePayloads: true, groupName: 'Old' };
  await create({ name: 'back', ...kept });
  await call('DELETE', 'back');
  const refused = await create({ name: 'back', schemas: { 1: { type: 'object' } } });
  expect([refused.status, refused.text]).toEqual([409, expect.stringContaining('would erase one of its schemas')]);

  const restored = { ...kept, description: 'Again', archived: false };
  expect(await create({ name: 'back', description: 'Again' })).toMatchObject({ status: 201, body: restored });
  await call('DELETE', 'back');
  expect((await call('PUT', 'back', { description: 'Again' })).body).toMatchObject(restored);
  await call('DELETE', 'back');
  expect((await create({ name: 'back', ...kept })).body).toMatchObject(restored);
});
