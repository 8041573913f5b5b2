import { PrismaPg } from '@prisma/adapter-pg';
import pg from 'pg';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { PrismaClient } from '@/lib/db/generated/client';
import { startHookwell } from '../support/hookwell';
import { range, scene, workerHasRun } from '../support/scene';
import { until } from '../support/until';

const hookwell = await startHookwell();
await hookwell.another();
afterAll(() => hookwell.stop());

const role = `shop_${process.pid}`;
await hookwell.sql(`create role ${role} login; grant usage on schema hookwell to ${role}`);
const url = Object.assign(new URL(hookwell.env.DATABASE_URL), { username: role }).href;

async function connect() {
  const client = new pg.Client(url);
  await client.connect();
  onTestFinished(() => client.end());
  return client;
}

const PUBLISH = 'select hookwell.publish($1, $2, $3)';

test('it needs the right to execute it, and no other', async () => {
  const client = await connect();
  await expect(client.query(PUBLISH, ['x', 'a', '{}'])).rejects.toThrow('permission denied for function');
  await hookwell.sql(`grant execute on function hookwell.publish to ${role}`);
  await expect(client.query(PUBLISH, ['x', 'a', '{}'])).rejects.toThrow('no subscriber has the id or uid "x"');
  await expect(client.query('select from hookwell.inbox')).rejects.toThrow('permission denied');
});

test('the event is sent, byte for byte, if and only if the transaction commits', async () => {
  const { receiver, settled } = await scene(hookwell, 200, {}, { uid: 'shop' });
  const client = await connect();
  for (const ending of ['rollback', 'commit']) {
    await client.query('begin');
    await client.query(PUBLISH, ['shop', 'order.paid', `{"ending": "${ending}", "fee": 1.50, "nul": "\\u0000"}`]);
    await workerHasRun(hookwell);
    expect(receiver.requests).toHaveLength(0);
    await client.query(ending);
  }
  await settled('delivered');
  expect(receiver.requests.map(({ body }) => String(body))).toEqual([
    '{"ending": "commit", "fee": 1.50, "nul": "\\u0000"}',
  ]);
  await expect(client.query(PUBLISH, ['shop', 'order.paid', '{"a":'])).rejects.toThrow('json');
  await expect(client.query(PUBLISH, ['shop', 'order.paid', null])).rejects.toThrow('must not be null');
});

test('from Prisma, two workers publish each event once and in order', async () => {
  const { app, settled, arrived } = await scene(hookwell, 200, { ordered: true });
  const prisma = new PrismaClient({ adapter: new PrismaPg({ connectionString: url }) });
  onTestFinished(() => prisma.$disconnect());
  await prisma.$transaction(
    async (tx) => {
      for (const n of range(50))
        await tx.$executeRaw`select hookwell.publish(${app}, 'order.paid', ${JSON.stringify({ n })})`;
    },
    { timeout: 60_000, maxWait: 60_000 },
  );
  await settled('delivered', 50);
  expect(arrived()).toEqual(range(50));
});

test('an event that the ordinary publish refuses is kept with the reason, and blocks no other', async () => {
  const { app, settled } = await scene(hookwell);
  const client = await connect();
  await client.query(PUBLISH, [app, 'order.paid', '['.repeat(300) + ']'.repeat(300)]);
  await client.query(PUBLISH, [app, 'order.paid', '{}']);
  await settled('delivered');
  const rows = await until('only the refused one is left', async () => {
    const rows = await hookwell.sql('select rejection from hookwell.inbox');
    return rows.length === 1 && rows;
  });
  expect(rows[0].rejection).toContain('levels deep');
});
