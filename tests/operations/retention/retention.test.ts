import { expect, test } from 'vitest';
import { pruneAccess } from '@/lib/access/prune';
import { transaction } from '@/lib/db/client';
import { pool } from '@/lib/db/pool';
import { requeue } from '@/lib/engine/requeue';
import { mergeFailureCounts } from '@/lib/engine/summaries';
import { idFloor, type IdPrefix } from '@/lib/ids';
import { deleteOldRows } from '@/lib/operations/retention/delete-old-rows';
import { DAY } from '@/lib/operations/retention/periods';
import { sweepEvents } from '@/lib/operations/retention/sweep-events';
import { openInProcess } from '../../support/in-process';
import { until } from '../../support/until';

await openInProcess();

const sql = async (text, values?) => (await pool().query(text, values)).rows;
const count = async (from) => (await sql(`select count(*)::int from hookwell.${from}`))[0].count;
const idAged = (prefix: IdPrefix, days, name = '') => idFloor(prefix, Date.now() - days * DAY) + name;

const anHourLater = () => sql(`update hookwell.install set sweep_began_at = sweep_began_at - interval '1 hour'`);

async function sweep() {
  await anHourLater();
  while (await sweepEvents());
}

await sql(`insert into hookwell.subscriber (id, name) values ('app_1', 'Shop');
  insert into hookwell.endpoint (id, subscriber_id, url, signature_scheme, sealed_credentials)
  values ('ep_1', 'app_1', 'https://example.com', 'standard', '')`);

/** Events with a delivery and two attempts each. Gives what their ids start with. */
async function addEvents(days, name, { status = 'delivered', many = 1, endedDaysAgo = days } = {}) {
  const id = idAged('msg', days, name);
  await sql(`
    with event as (
      insert into hookwell.event (id, subscriber_id, event_type, payload)
      select '${id}' || n, 'app_1', 'a.b', '{}' from generate_series(1, ${many}) n returning id),
    delivery as (
      insert into hookwell.delivery (event_id, endpoint_id, subscriber_id, event_type, status, updated_at)
      select id, 'ep_1', 'app_1', 'a.b', '${status}', now() - interval '${endedDaysAgo} days' from event),
    queue as (
      insert into hookwell.queue (event_id, endpoint_id, subscriber_id, event_type, bytes, logged)
      select id, 'ep_1', 'app_1', 'a.b', 2, true from event where '${status}' = 'pending')
    insert into hookwell.attempt
    select id || '-' || n, 'ep_1', id, 'app_1', false, '', '', 200, '', 1 from event, generate_series(1, 2) n`);
  return id;
}

const rowsOf = (id) =>
  Promise.all(
    ['event where id', 'delivery where event_id', 'attempt where event_id'].map((from) =>
      count(`${from} like '${id}%'`),
    ),
  );

test('old finished events go with their deliveries and attempts, and no others', async () => {
  const pending = await addEvents(50, 'p', { status: 'pending', many: 2500 });
  const gone = [await addEvents(40, 'd', { many: 4500 }), await addEvents(31, 'f', { status: 'failed', many: 3 })];
  const kept = [
    await addEvents(29, 'young'),
    await addEvents(40, 'late', { status: 'failed', endedDaysAgo: 2 }),
    await addEvents(40, 'scheduled'),
  ];
  await sql(`update hookwell.event set deliver_at = now() - interval '1 day' where id like '${kept[2]}%'`);
  const orphan = await addEvents(45, 'orphan');
  await sql(`delete from hookwell.event where id like '${orphan}%'`);

  await sweepEvents();
  expect(await rowsOf(gone[0])).toEqual([4500, 4500, 9000]);
  // Workers take turns.
  await Promise.all([sweep(), sweep(), sweep()]);
  for (const id of [...gone, orphan]) expect(await rowsOf(id)).toEqual([0, 0, 0]);
  for (const id of kept) expect(await rowsOf(id)).toEqual([1, 1, 2]);
  expect(await rowsOf(pending)).toEqual([2500, 2500, 5000]);
  await mergeFailureCounts();
  expect(await sql(`select count from hookwell.failure_count where status = 'failed'`)).toEqual([{ count: 1 }]);

  // What was kept is not read again on each run, but an hour later.
  await sql('delete from hookwell.queue');
  expect(await sweepEvents()).toBe(false);
  expect(await rowsOf(pending)).toEqual([2500, 2500, 5000]);
  await sweep();
  expect(await rowsOf(pending)).toEqual([0, 0, 0]);
});

test('an event that a recovery queues during the sweep is kept', async () => {
  const id = await addEvents(40, 'raced', { status: 'failed' });
  let sweeping;
  let release;
  const queued = new Promise((done) => {
    sweeping = transaction(async () => {
      done(await requeue('qtask_1', [{ eventId: `${id}1`, endpointId: 'ep_1' }]));
      await new Promise((resolve) => (release = resolve));
    });
  });
  expect(await queued).toBe(1);
  sweeping = Promise.all([sweeping, sweep()]);
  const waiting = `select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`;
  await until('the sweep to wait for the event', async () => (await sql(waiting)).length);
  release();
  await sweeping;
  expect(await rowsOf(id)).toEqual([1, 1, 2]);
});

/** For each table: columns, and the values of a row that is `days` old. It goes when `days` is past the limit. */
const at = (days) => `now() - interval '${days} days'`;
const AGEING: [table: string, limit: number, columns: string, values: (days: number) => string][] = [
  ['idempotency_key', 1, 'key, fingerprint, created_at', (d) => `'${d}', '', ${at(d)}`],
  ...(
    [
      ['minute', 1],
      ['hour', 31],
    ] as const
  ).map(([span, limit]) => [
    'attempt_summary',
    limit,
    'endpoint_id, subscriber_id, span, starts_at, band, succeeded, failed, duration_ms',
    (d) => `'', '', '${span}', ${at(d)}, 0, 1, 0, 1`,
  ]),
  [
    'notice',
    1,
    'kind, subscriber_id, endpoint_id, created_at, alerted_at, published_at',
    (d) => `'failing', '', '', ${at(d)}, now(), now()`,
  ],
  [
    'alert_item',
    30,
    'digest, kind, subscriber_id, endpoint_id, cause, count, first_at, last_at, told_at',
    (d) => `false, 'failing', '', '', '', 1, now(), now(), ${at(d)}`,
  ],
  ['mail', 30, 'id, kind, subject, sealed_body, status', (d) => `'${idAged('mail', d)}', '', '', '', 'sent'`],
  [
    'recovery',
    30,
    'id, kind, filter, expected, created_by, status, updated_at',
    (d) => `'${d}', 'recover', '{}', 0, '', 'finished', ${at(d)}`,
  ],
  ['inbox', 30, 'subscriber_id, event_type, payload, rejection, created_at', (d) => `'', '', '', 'no', ${at(d)}`],
  ['audit_entry', 365, 'id, actor_kind, actor_id, actor_label, action', (d) => `'${idAged('aud', d)}', '', '', '', ''`],
  ['api_key', 365, 'id, name, token_hash, hint, scope, revoked_at', (d) => `'${d}', '', '${d}', '', 'full', ${at(d)}`],
  [
    'endpoint',
    30,
    'id, subscriber_id, url, signature_scheme, sealed_credentials, deleted_at',
    (d) => `'ep_${d}', 'app_1', '', '', '', ${at(d)}`,
  ],
  ['gate', 30, 'id, subscriber_id', (d) => `'ep_${d}', 'app_1'`],
  ['portal_token', 0, 'id, token_hash, subscriber_id, expires_at', (d) => `'${d}', '${d}', 'app_1', ${at(d)}`],
  ['session', 0, 'id, user_id, expires_at', (d) => `'${d}', 'usr_1', ${at(d)}`],
  ['invitation', 0, 'id, token_hash, email, invited_by, expires_at', (d) => `'${d}', '${d}', '', '', ${at(d)}`],
  ['sign_in_token', 0, 'token_hash, purpose, expires_at', (d) => `'${d}', '', ${at(d)}`],
  ['rate_limit', 0, 'key, count, expires_at', (d) => `'${d}', 1, ${at(d)}`],
];

const SWEPT_WITH_EVENTS = ['event', 'delivery', 'attempt'];
const EMPTIED_BY_THE_ENGINE = ['queue', 'attempt_tally', 'failure_count', 'delivery_tally', 'delivery_count'];
const DELETED_WITH_ENDPOINTS = ['signing_history', 'manual_request'];
const DELETED_WITH_RECOVERIES = ['recovery_count'];
const SETTINGS = ['install', '_prisma_migrations', 'subscriber', 'person', 'membership', 'event_type'];

async function deleteAllOld() {
  while (await deleteOldRows());
  await pruneAccess();
}

test('every table has a rule', async () => {
  const tables = await sql(`select tablename from pg_tables where schemaname = 'hookwell'`);
  const ruled = [...AGEING.map(([table]) => table), ...SWEPT_WITH_EVENTS, ...EMPTIED_BY_THE_ENGINE, ...SETTINGS];
  expect(new Set(tables.map(({ tablename }) => tablename))).toEqual(
    new Set([...ruled, ...DELETED_WITH_ENDPOINTS, ...DELETED_WITH_RECOVERIES]),
  );
});

test('in each, the row past the limit goes and the row within it stays', async () => {
  await sql(`insert into hookwell.person (id, email) values ('usr_1', 'owner@example.com')`);
  const rows = [];
  for (const [table, limit, columns, values] of AGEING) {
    for (const days of [limit + 0.1, limit - 0.1]) {
      const [{ row }] = await sql(
        `insert into hookwell.${table} as t (${columns}) values (${values(days)}) returning t::text as row`,
      );
      rows.push({ table, row, stays: days < limit });
    }
  }
  await deleteAllOld();
  for (const { table, row, stays } of rows) {
    const found = await sql(`select from hookwell.${table} t where t::text = $1`, [row]);
    expect(found.length, `${table} ${row}`).toBe(stays ? 1 : 0);
  }
});

test('what is old but unfinished stays, and a long backlog goes whole', async () => {
  await addEvents(1, 'recent');
  await sql(`
    truncate hookwell.notice, hookwell.alert_item, hookwell.mail, hookwell.recovery, hookwell.inbox, hookwell.idempotency_key cascade;
    insert into hookwell.notice (kind, subscriber_id, endpoint_id, created_at) values ('failing', '', '', ${at(99)});
    insert into hookwell.alert_item values (1, false, 'failing', '', '', '', 1, null, ${at(99)}, ${at(99)});
    insert into hookwell.mail (id, kind, subject, sealed_body) values ('${idAged('mail', 99)}', '', '', '');
    insert into hookwell.recovery (id, kind, filter, expected, created_by, updated_at) values ('', 'recover', '{}', 0, '', ${at(99)});
    insert into hookwell.inbox (subscriber_id, event_type, payload, created_at) values ('', '', '', ${at(99)});
    update hookwell.endpoint set deleted_at = ${at(99)} where id = 'ep_1';
    insert into hookwell.notice (kind, subscriber_id, endpoint_id, created_at, alerted_at, published_at)
    select 'failing', '', '', ${at(2)}, now(), now() from generate_series(1, 12000);
    insert into hookwell.idempotency_key (key, fingerprint, created_at)
    select int4send(n), '', ${at(2)} from generate_series(1, 12000) n`);
  await deleteAllOld();
  for (const from of ['notice', 'alert_item', 'mail', 'recovery', 'inbox', `endpoint where id = 'ep_1'`]) {
    expect(await count(from), from).toBe(1);
  }
  expect(await count('idempotency_key')).toBe(0);
});
