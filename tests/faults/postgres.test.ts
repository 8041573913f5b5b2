import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { startPostgres } from '../support/postgres';
import { hookwellForTest, range } from '../support/scene';
import { seeded, startLedger } from './ledger';
import { startWire } from './wire';

// `npm run test:faults` raises these.
const EVENTS = Number(process.env.FAULT_EVENTS ?? 4000);
const FAULTS = Number(process.env.FAULT_COUNT ?? 5);
const SEED = Number(process.env.FAULT_SEED ?? 1);

const PAST_THE_LEASE_MS = 22_000;

async function cluster() {
  const postgres = await startPostgres(['fsync=on']);
  const wire = await startWire(postgres.port);
  onTestFinished(() => (wire.stop(), postgres.stop()));
  const first = await hookwellForTest({ databaseUrl: postgres.url.replace(postgres.port, wire.port) });
  return { postgres, wire, servers: [first, ...(await Promise.all([first.another(), first.another()]))] };
}

const faults = {
  async 'kill -9'({ victim }) {
    await victim.kill('SIGKILL');
    await victim.restart();
  },
  async SIGTERM({ victim }) {
    expect(await victim.kill('SIGTERM'), victim.output().slice(-3000)).toBe(0);
    await victim.restart();
  },
  async freeze({ victim }) {
    await victim.kill('SIGSTOP');
    await sleep(PAST_THE_LEASE_MS);
    await victim.kill('SIGCONT');
  },
  async 'database crash'({ postgres, victim }) {
    await postgres.crash();
    for (const [method, path, body] of [
      ['GET', '/health'],
      ['GET', '/app'],
      ['POST', '/app', { name: 'Subscriber' }],
      ['POST', '/app/any/msg', { eventType: 'order.paid', payload: {} }],
    ]) {
      const { status, headers } = await victim.api(method, path, body);
      expect([path, status, headers.has('retry-after')]).toEqual([path, 503, true]);
    }
    await postgres.start();
  },
  'cut connections': ({ wire }) => wire.cut(),
};

test('without a fault, three processes send no duplicate', async () => {
  const ledger = await startLedger((await cluster()).servers, { perSecond: 1000, random: seeded(SEED) });
  expect((await ledger.close(2000)).duplicates).toBe(0);
  expect(ledger.refusals).toEqual([]);
});

test(`no accepted event is lost through ${FAULTS} faults`, { timeout: 180_000 + FAULTS * 30_000 }, async () => {
  const parts = await cluster();
  const plan = seeded(SEED);
  const kinds = Object.keys(faults);
  const order = range(FAULTS)
    .map((n) => ({ kind: kinds[n % kinds.length], place: plan() }))
    .sort((a, b) => a.place - b.place);
  const ledger = await startLedger(parts.servers, { perSecond: EVENTS / FAULTS / 7, random: seeded(SEED + 1) });

  const history = [];
  for (const { kind } of order) {
    await ledger.progress(20 + (plan() * EVENTS) / FAULTS / 4);
    const began = Date.now();
    await faults[kind]({ ...parts, victim: parts.servers[Math.floor(plan() * 3)] });
    // Only the database's return needs someone's help. After any other fault the clock runs from its start.
    history.push({ kind, began, from: kind === 'database crash' ? Date.now() : began });
  }
  const { events, deliveries, duplicates } = await ledger.close(EVENTS);

  const worst = (of) => deliveries.reduce((most, delivery) => Math.max(most, of(delivery)), 0) / 1000;
  const resumed = worst(({ acceptedAt, arrivedAt }) => {
    const fault = history.findLast(({ began }) => began < arrivedAt);
    return arrivedAt - Math.max(acceptedAt, fault?.from ?? 0);
  });
  console.table({
    events,
    deliveries: deliveries.length,
    faults: history.length,
    duplicates,
    'longest from the latest fault to arrival (s)': resumed,
    'longest from 202 to arrival (s)': worst(({ acceptedAt, arrivedAt }) => arrivedAt - acceptedAt),
  });
  expect(resumed).toBeLessThan(30);
  expect(new Set(ledger.refusals)).toEqual(new Set(['503 with Retry-After']));
});
