import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { expect, onTestFinished, test } from 'vitest';
import { createDatabase, query } from '../support/postgres';
import { hookwellForTest, range, scene } from '../support/scene';
import { until } from '../support/until';
import { startWire } from './wire';

/** A session that holds a lock and is stuck writing an answer that nobody reads. No timeout of PostgreSQL's ends it. */
async function stuckSession(url, name) {
  const client = new pg.Client({ connectionString: url, application_name: name }).on('error', () => {});
  await client.connect();
  onTestFinished(() => void client.connection.stream.destroy());
  client.connection.stream.pause();
  const answer = `select repeat('x', 1000000) from generate_series(1, 100)`;
  client.query(`select pg_advisory_xact_lock(hashtext('${name}')); ${answer}`).catch(() => {});
  return async () => (await query(url, 'select from pg_stat_activity where pid = $1', [client.processID])).length > 0;
}

test('when every open connection falls silent, all work resumes within 30 s', async () => {
  const direct = await createDatabase();
  const wire = await startWire(new URL(direct).port);
  onTestFinished(wire.stop);
  const hookwell = await hookwellForTest({ databaseUrl: Object.assign(new URL(direct), { port: wire.port }).href });
  const sql = (text, values?) => query(direct, text, values);

  const slowly = () => sleep(100).then(() => 200);
  const backlog = await scene(hookwell, slowly, { paused: true });
  const ordered = await scene(hookwell, slowly, { paused: true, ordered: true });
  const retrying = await scene(hookwell, 500, { retrySchedule: range(30).fill('1s').join() });
  await Promise.all([backlog.publishMany(2000), ordered.publishMany(20), retrying.publish()]);
  await Promise.all([backlog.patch({ paused: false }), ordered.patch({ paused: false })]);
  await Promise.all([backlog.receiver.waitFor(100), ordered.receiver.waitFor(1)]);
  const [ours, theirs] = await Promise.all(['hookwell', 'shop'].map((name) => stuckSession(direct, name)));

  wire.silence();
  const began = Date.now();
  await sql(`select hookwell.publish($1, 'order.paid', '{"n": 2000}')`, [backlog.app]);
  const since = ({ receiver }) => receiver.requests.filter(({ at }) => at > began + 1000);
  await until('each kind of work', () => [backlog, ordered, retrying].every((each) => since(each).length > 0));
  await until('a publish', () =>
    backlog.publish({ n: 2001 }, { eventId: 'once' }).catch(({ message }) => /already/.test(message)),
  );
  await until('the abandoned session ends', async () => !(await ours()));
  expect(Date.now() - began).toBeLessThan(30_000);
  expect(await theirs()).toBe(true);

  await until('the backlog', () => new Set(backlog.arrived()).size === 2002 && ordered.arrived().includes(19));
  expect([...new Set(ordered.arrived())]).toEqual(range(20));
  retrying.receiver.respondWith(200);
  await until('the records', async () => (await sql('select from hookwell.queue')).length === 0);
  await expect.poll(async () => (await hookwell.api('GET', '/health/worker')).body).toEqual({ status: 'ok' });
});
