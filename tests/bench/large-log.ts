import { gzipSync } from 'node:zlib';
import { call, withSender } from './senders';
import { percentile, range } from './traffic';

const TIME_DIGITS = range(8).map(
  (place) =>
    `substr('0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz', (ms / ${62n ** BigInt(7 - place)} % 62)::int + 1, 1)`,
);

/** 29 days of log, written by SQL. The first subscriber has a tenth of it, and one delivery in a hundred has failed. */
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
        to_timestamp(ms / 1000.0) as at, case when n % 5003 = 0 then 'rare.type' else 'type.' || n % 7 end as type,
        case when n % 101 = 0 then case when n % 3 = 0 then 'timeout' else 'server_error' end end as cause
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
      select event, endpoint, app, type, case when cause is null then 'delivered' else 'failed' end::hookwell.delivery_status,
        1, cause, case when cause is null then 200 else 500 end, at from log`),
    sql(`
      insert into hookwell.attempt (id, endpoint_id, event_id, subscriber_id, manual, url, request_headers, status_code, response, duration_ms, cause)
      select replace(event, 'msg', 'atmpt'), endpoint, event, app, false, 'https://hooks.example/in', repeat('x', 250),
        case when cause is null then 200 else 500 end, 'ok', 90, cause from log;
      insert into hookwell.attempt_summary (endpoint_id, subscriber_id, span, starts_at, band, succeeded, failed, duration_ms)
      select coalesce(endpoint, ''), coalesce(app, ''), 'hour', hour, 7, count(*) - count(cause), count(cause), count(*) * 90
      from (select *, date_trunc('hour', at, 'UTC') as hour from log) hours
      group by grouping sets ((hour, endpoint, app), (hour)) order by hour`),
  ]);
  const [{ event }] = await sql(`select event from log where n = ${attempts / 2}`);
  await sql('drop table log');
  await sql('vacuum analyze');
  await sql('checkpoint');
  const [{ app, endpoint }] = await sql(`select id('app', 1, 1) as app, id('ep', 1, 1) as endpoint`);
  return { APP: app, ENDPOINT: endpoint, EVENT: event, UID: `order-${attempts / 2}` };
}

async function adminCookie({ url, env }) {
  const cookies = (response) => response.headers.getSetCookie().map((cookie) => cookie.split(';')[0]);
  const form = await fetch(`${url}/api/auth/csrf`);
  const body = new URLSearchParams({ ...(await form.json()), email: env.ADMIN_EMAIL, password: env.ADMIN_PASSWORD });
  const headers = { cookie: cookies(form).join('; ') };
  return cookies(
    await fetch(`${url}/api/auth/callback/password`, { method: 'POST', headers, body, redirect: 'manual' }),
  ).join('; ');
}

const FILTERS = [
  '',
  '?status=failed',
  '?status=pending',
  '?cause=timeout',
  '?type=rare.type',
  '?type=never.used',
  '?q=UID',
  '?tag=batch-7',
  '?code=500',
  '?code=400',
];

const PATHS = [
  ...[
    '',
    '?range=30d',
    '/failures',
    '/failures?by=cause',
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
    '/events?type=never.used',
    '/events/EVENT',
    '/search?q=UID',
  ].map((path) => `/portal/APP${path}`),
  ...FILTERS.map((filter) => `/portal/APP/deliveries${filter}`),
  ...[
    '',
    '/APP/msg',
    '/APP/msg?event_types=never.used',
    '/APP/msg?tag=batch-7',
    '/APP/attempt/endpoint/ENDPOINT',
    '/APP/attempt/endpoint/ENDPOINT?status=2',
    '/APP/attempt/endpoint/ENDPOINT?status_code_class=400',
    '/APP/attempt/endpoint/ENDPOINT?event_types=never.used',
    '/APP/attempt/msg/EVENT',
    '/APP/endpoint/ENDPOINT/msg',
    '/APP/endpoint/ENDPOINT/stats',
  ].map((path) => `/api/v1/app${path}`),
  '/api/v1/failure',
  '/api/v1/metrics',
];

async function timePaths(sender, names) {
  const headers = {
    cookie: await adminCookie(sender),
    authorization: `Bearer ${sender.apiKey}`,
    'accept-encoding': 'identity',
  };
  async function get(path) {
    const began = performance.now();
    const response = await fetch(sender.url + path.replace(/APP|ENDPOINT|EVENT|UID/g, (name) => names[name]), {
      headers,
    });
    const text = await response.text();
    if (!response.ok || response.url.includes('/sign-in'))
      throw new Error(`${path}: ${response.status} at ${response.url}`);
    return { text, ms: performance.now() - began };
  }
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
