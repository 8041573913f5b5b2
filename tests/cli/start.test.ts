import { once } from 'node:events';
import { request } from 'node:http';
import { expect, test } from 'vitest';
import { startHookwell } from '../support/hookwell';
import { startReceiver } from '../support/receiver';
import { forTest } from './command';

test('SIGTERM finishes the requests and deliveries in flight, and then exits with 0', async () => {
  let held;
  const receiver = await forTest(startReceiver((_request, response) => void (held = response)));
  const hookwell = await forTest(startHookwell({ env: { REQUEST_TIMEOUT: '2m' } }));
  await hookwell.api('POST', '/app', { name: 'Acme', uid: 'acme' });
  await hookwell.api('POST', '/app/acme/endpoint', { url: receiver.url });
  await hookwell.api('POST', '/app/acme/msg', { eventType: 'first', payload: {} });
  await receiver.waitFor();

  const headers = { authorization: `Bearer ${hookwell.apiKey}`, expect: '100-continue' };
  const publishing = request(`${hookwell.url}/api/v1/app/acme/msg`, { method: 'POST', headers });
  await once(publishing, 'continue');
  const exited = hookwell.kill('SIGTERM');
  await expect.poll(hookwell.output).toContain('Stopping');

  const [response] = await once(publishing.end('{"eventType":"second","payload":{}}'), 'response');
  expect(response.resume().statusCode).toBe(202);
  held.writeHead(204).end();
  expect(await exited).toBe(0);
  expect(await hookwell.sql('select event_type, status from hookwell.delivery_log order by event_id')).toEqual([
    { event_type: 'first', status: 'delivered' },
    { event_type: 'second', status: 'pending' },
  ]);

  receiver.respondWith(200);
  await hookwell.restart();
  const requests = await receiver.waitFor(2);
  expect(requests.map(({ headers }) => headers['webhook-event-type'])).toEqual(['first', 'second']);
});

test("the log has a JSON line under each answer's request id, without its key or query", async () => {
  const hookwell = await forTest(startHookwell({ env: { LOG_LEVEL: 'debug' } }));
  for (const [path, status] of Object.entries({ '/app': 200, '/app/nobody': 404 })) {
    const { headers } = await hookwell.api('GET', status === 200 ? `${path}?limit=123` : path);
    const requestId = headers.get('x-request-id');
    await expect.poll(hookwell.output).toMatch(new RegExp(`${requestId}.*\n`));
    const line = hookwell.output().match(new RegExp(`.*${requestId}.*`))[0];
    expect(JSON.parse(line)).toMatchObject({ requestId, method: 'GET', path: `/api/v1${path}`, status });
  }
  expect(hookwell.output()).not.toMatch(new RegExp(`${hookwell.apiKey}|limit=`));
});
