import { startWire } from '../faults/wire';
import { startHookwell } from '../support/hookwell';
import { holdOpen, startPostgres } from '../support/postgres';
import { until } from '../support/until';
import { call } from './senders';
import { range, startTraffic } from './traffic';

const secondsSince = (began) => Number(((performance.now() - began) / 1000).toFixed(1));

async function lockedEvents({ sender, url }, traffic) {
  const unlock = await holdOpen(url, 'lock table hookwell.event');
  const began = performance.now();
  const event = { eventType: 'order.paid', payload: { n: -1 } };
  const answers = await Promise.all(range(500).map(() => sender.api('POST', `/app/${traffic.apps[0]}/msg`, event)));
  const seconds = secondsSince(began);
  await unlock();
  if (answers.some(({ status }) => status !== 503)) throw new Error('A publish was not refused.');
  return { seconds };
}

async function lockedAttempts({ sender, url }, traffic) {
  const [{ id }] = (await call(sender, 'GET', `/app/${traffic.apps[0]}/endpoint`)).data;
  const unlock = await holdOpen(url, 'lock table hookwell.attempt');
  const reads = range(10).map(() => sender.api('GET', `/app/${traffic.apps[0]}/attempt/endpoint/${id}`));
  const { p99, duplicates } = await traffic.time(() => traffic.publish(6000, { perSecond: 200 }));
  await Promise.all([unlock(), ...reads]);
  return { p99, duplicates };
}

async function silentConnections({ sender, wire }, traffic) {
  await call(sender, 'PUT', '/sending', { paused: true });
  await traffic.publish(50_000, { batch: 500 });
  await call(sender, 'PUT', '/sending', { paused: false });
  await until('sending', async () => (await sender.sql('select from hookwell.queue where lease is not null')).length);
  const began = performance.now();
  const { duplicates } = await traffic.time(wire.silence);
  return { seconds: secondsSince(began), duplicates };
}

/** What publishers and receivers see of a database that fails. */
export async function failingDatabase() {
  const postgres = await startPostgres(['fsync=on']);
  const wire = await startWire(postgres.port);
  const sender = await startHookwell({ databaseUrl: postgres.url.replace(postgres.port, wire.port) });
  const traffic = await startTraffic(sender, {});
  const parts = { sender, wire, url: postgres.url };
  try {
    await traffic.time(() => traffic.publish(2000));
    return {
      'events locked: until the last of 500 refusals': await lockedEvents(parts, traffic),
      'attempts locked for 30 s, beside ten reads': await lockedAttempts(parts, traffic),
      'silent connections: until a backlog of 50,000 is sent': await silentConnections(parts, traffic),
    };
  } finally {
    traffic.stop();
    await sender.stop();
    wire.stop();
    await postgres.stop();
  }
}
