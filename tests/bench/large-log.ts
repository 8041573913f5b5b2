import { gzipSync } from 'node:zlib';
import { until } from '../support/until';
import { adminReader } from './pages';
import { call, withSender } from './senders';
import { percentile, range } from './traffic';

const TIME_DIGITS = range(8).map(
  (place) =>
    `substr('0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz', (ms / ${62n ** BigInt(7 - place)} % 62)::int + 1, 1)`,
);

/**
 * 29 days of log, written by SQL. One delivery in a hundred has failed, and a quarter of those wait for a retry. The
 * first subscriber has a tenth of the log, but nothing of the common type `others.only`.
 */
async function seed({ sql }, attempts, subscribers) {
  await sql(`
    create function public.id(prefix text, ms bigint, n int) returns text language sql stable
      return prefix || '_' || ${TIME_DIGITS.join(' || ')} || lpad(n::text, 19, '0');
    insert into hookwell.subscriber (id, uid, name)
      select id('app', 1, s), 'customer-' || s, 'Customer ' || s from generate_series(1, ${subscribers}) s;
    insert into hookwell.endpoint (id, subscriber_id, url, signature_scheme, sealed_credentials)
      select id('ep', 1, s), id('app', 1, s), 'https://hooks.customer-' || s || '.example/in', 'standard',
        (select sealed_credentials from hookwell.endpoint limit 1)
      from generate_series(1, ${subscribers}) s;
    create unlogged table public.log as
      select n, id('msg', ms, n) collate "C" as event, id('app', 1, s) collate "C" as app, id('ep', 1, s) collate "C" as endpoint,
        to_timestamp(ms / 1000.0) as at, case when n % 5003 = 0 then 'rare.type' when n % 10 = 1 then 'others.only' else 'type.' || n % 7 end as type,
        case when n % 101 = 0 then case when n % 3 = 0 then 'timeout' else 'server_error' end end as cause,
        case when n % 101 > 0 then 200 when n % 3 = 0 then 0 else 500 end as code
      from (
        select n, (extract(epoch from now()) * 1000 - (${attempts} - n) * ${(29 * 86_400_000) / attempts})::bigint as ms,
          case when n % 10 = 0 then 1 else 1 + (random() * ${subscribers - 1})::int end as s
        from generate_series(1, ${attempts}) n offset 0) numbered`);
  await Promise.all([
    sql(`
      insert into hookwell.event (id, subscriber_id, uid, event_type, payload, tags)
      select event, app, case when n % 20 = 0 then 'order-' || n end, type, convert_to('{"n":' || n || '}', 'UTF8'),
        case when n % 50 = 0 then array['batch-' || n / 5000] end from log;
      insert into hookwell.delivery (event_id, endpoint_id, subscriber_id, event_type, status, attempt_count, cause, status_code, updated_at)
      select event, endpoint, app, type, case when cause is null then 'delivered' when n % 4 = 0 then 'pending' else 'failed' end::hookwell.delivery_status,
        1, cause, code, at from log;
      insert into hookwell.queue (event_id, endpoint_id, subscriber_id, event_type, bytes, due_at, step, logged)
      select event, endpoint, app, type, 12, now() + (4 + random() * 6) * interval '1 hour', 1, true
      from log where cause is not null and n % 4 = 0`),
    sql(`
      insert into hookwell.attempt (id, endpoint_id, event_id, subscriber_id, manual, url, request_headers, status_code, response, duration_ms, cause)
      select replace(event, 'msg', 'atmpt'), endpoint, event, app, false, 'https://hooks.example/in', repeat('x', 250),
        code, 'ok', 90, cause from log;
      insert into hookwell.attempt_summary (endpoint_id, subscriber_id, span, starts_at, band, succeeded, failed, duration_ms)
      select coalesce(endpoint, ''), coalesce(app, ''), 'hour', hour, 7, count(*) - count(cause), count(cause), count(*) * 90
      from (select *, date_trunc('hour', at, 'UTC') as hour from log) hours
      group by grouping sets ((hour, endpoint, app), (hour)) order by hour`),
  ]);
  const [{ event }] = await sql(`select event from log where n = ${attempts / 2}`);
  await sql('drop table log');
  const unmerged = () =>
    sql('select from hookwell.failure_count where not merged union all select from hookwell.delivery_tally limit 1');
  await until('the counts', async () => (await unmerged()).length === 0, 300_000);
  await sql('vacuum analyze');
  await sql('checkpoint');
  const [{ app, endpoint }] = await sql(`select id('app', 1, 1) as app, id('ep', 1, 1) as endpoint`);
  return {
    APP: app,
    ENDPOINT: endpoint,
    EVENT: event,
    UID: `order-${attempts / 2}`,
    SINCE: new Date(Date.now() - 28 * 86_400_000).toISOString(),
  };
}

const FILTERS = [
  '',
  '?status=failed',
  '?status=pending',
  '?cause=timeout',
  '?type=rare.type',
  '?type=never.used',
  '?type=others.only',
  '?type=type.2,type.3',
  '?type=rare.type&status=failed',
  '?q=UID',
  '?tag=batch-7',
  '?code=500',
  '?code=400',
  '?code=500&cause=timeout',
  '?tag=batch-7&cause=timeout',
];

const PATHS = [
  ...[
    '',
    '?range=30d',
    '/failures',
    '/failures?by=cause',
    '/failures?status=failed',
    '/failures/group?cause=timeout',
    '/failures/group?endpoint=ENDPOINT',
    '/subscribers',
    '/subscribers?q=customer+77',
    '/subscribers/APP',
    '/recoveries',
    '/audit',
    '/outbox',
    '/event-types',
  ].map((path) => `/admin${path}`),
  ...['EVENT', 'UID', 'customer-77', 'nothing'].map((text) => `/admin/search?q=${text}`),
  ...FILTERS.map((filter) => `/admin/deliveries${filter}`),
  ...[
    '',
    '?range=30d',
    '/endpoints',
    '/endpoints/ENDPOINT',
    '/events',
    '/events?type=rare.type',
    '/events?type=others.only',
    '/events/EVENT',
    '/search?q=UID',
  ].map((path) => `/portal/APP${path}`),
  ...FILTERS.map((filter) => `/portal/APP/deliveries${filter}`),
  ...[
    '',
    '/APP/msg',
    '/APP/msg?event_types=others.only',
    '/APP/msg?tag=batch-7',
    '/APP/attempt/endpoint/ENDPOINT',
    '/APP/attempt/endpoint/ENDPOINT?status=2',
    '/APP/attempt/endpoint/ENDPOINT?status_code_class=400',
    '/APP/attempt/endpoint/ENDPOINT?event_types=type.3',
    '/APP/attempt/endpoint/ENDPOINT?event_types=others.only',
    '/APP/attempt/msg/EVENT',
    '/APP/endpoint/ENDPOINT/msg',
    '/APP/endpoint/ENDPOINT/stats',
    '/APP/endpoint/ENDPOINT/stats?since=SINCE',
  ].map((path) => `/api/v1/app${path}`),
  '/api/v1/failure',
  '/api/v1/failure?group_by=cause',
  '/api/v1/metrics',
];

async function timePaths(sender, names) {
  const asAdmin = await adminReader(sender);
  const get = (path) => asAdmin(path.replace(/APP|ENDPOINT|EVENT|UID|SINCE/g, (name) => names[name]));
  const rows = {};
  for (const path of PATHS) {
    const { text } = await get(path);
    const times = [];
    // A slow one is not worth twenty runs.
    while (times.length < 23 && times.reduce((sum, ms) => sum + ms, 0) < 4000) times.push((await get(path)).ms);
    let bytes = 0;
    for (const [, script] of text.matchAll(/<script src="([^"]+)"(?![^>]*noModule)/g))
      bytes += gzipSync((await get(script)).text).length;
    rows[path] = { ms: percentile(times.slice(times.length > 6 ? 3 : 0), 0.95), kilobytes: Math.round(bytes / 1000) };
  }
  const { text, ms } = await get('/api/v1/failure/export');
  console.log(`CSV export: ${text.split('\n').length - 2} rows in ${Math.round(ms)} ms`);
  return rows;
}

/** Every kind of page, list, filter and search, on a large log and on a tenth of it. */
export async function largeLog() {
  const runs = [];
  for (const attempts of [500_000, 5_000_000]) {
    const rows = await withSender('hookwell', {}, async (sender) => {
      const { id } = await call(sender, 'POST', '/app', { name: 'First' });
      await call(sender, 'POST', `/app/${id}/endpoint`, { url: 'https://hooks.example/in' });
      return timePaths(sender, await seed(sender, attempts, attempts / 500));
    });
    runs.push(rows);
  }
  const [tenth, full] = runs;
  const row = (path) => ({
    'p95 at 500,000': tenth[path].ms,
    'p95 at 5 million': full[path].ms,
    'JavaScript, kB gzipped': full[path].kilobytes,
  });
  return Object.fromEntries(PATHS.map((path) => [path, row(path)]));
}
