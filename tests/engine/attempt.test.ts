import { gzipSync } from 'node:zlib';
import { afterAll, expect, test } from 'vitest';
import { startHookwell } from '../support/hookwell';
import { scene } from '../support/scene';

const hookwell = await startHookwell({ env: { RETRY_SCHEDULE: 'none', ALLOW_HTTP: 'true' } });
afterAll(() => hookwell.stop());

test.each([
  ['*/*', {}],
  ['application/json', { headers: { Accept: 'application/json' } }],
])('a request accepts %s', async (accept, fields) => {
  const { publish, receiver } = await scene(hookwell, 200, fields);
  await publish();
  expect((await receiver.waitFor(1))[0].headers.accept).toBe(accept);
});

test('a gzipped error is logged as text, with an echoed credential masked', async () => {
  const { path, call, publish, settled } = await scene(
    hookwell,
    ({ headers }) => ({
      status: 401,
      headers: { 'content-encoding': 'gzip' },
      body: gzipSync(`No ${headers['x-key']}`),
    }),
    { headers: { 'X-Key': 'planted-value' } },
  );
  await publish();
  await settled('failed');
  const { data } = await call('GET', path.replace('/endpoint/', '/attempt/endpoint/'));
  expect(data).toMatchObject([{ response: 'No ********' }]);
});

test('a blocked address is neither stored nor shown, even if an earlier version stored it', async () => {
  const { id, path, call, patch, publish, settled, receiver } = await scene(hookwell);
  await patch({ url: `http://localhost:${receiver.port}/` });
  await hookwell.restart({ ALLOWED_SUBNETS: undefined });
  await publish();
  await settled('failed');
  const stored = await hookwell.sql('select cause, detail from hookwell.attempt where endpoint_id = $1', [id]);
  expect(stored).toEqual([{ cause: 'blocked', detail: null }]);

  await hookwell.sql(`update hookwell.attempt set detail = '10.1.2.3' where endpoint_id = $1`, [id]);
  const shown = JSON.stringify(await call('GET', path.replace('/endpoint/', '/attempt/endpoint/')));
  expect(shown).toContain('private or reserved address');
  expect(shown).not.toContain('10.1.2.3');
  await hookwell.restart({ ALLOWED_SUBNETS: 'loopback' });
});
