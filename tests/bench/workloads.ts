import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { until } from '../support/until';
import { call, forgetPeak, peakMegabytes, PEERS, withSender } from './senders';
import { randomPayloads, startTraffic } from './traffic';

const withTraffic = (name, shape, work) =>
  withSender(name, shape, async (sender) => {
    const traffic = await startTraffic((await shape.publisher?.(sender)) ?? sender, shape);
    return work(traffic, sender).finally(traffic.stop);
  });

const steady = (shape, name = 'hookwell') =>
  withTraffic(name, shape, async (traffic, sender) => {
    forgetPeak(sender);
    return { ...(await traffic.measure(shape.events ?? 30_000, shape)), megabytes: peakMegabytes(sender) };
  });

async function each(cases, run) {
  const rows = {};
  for (const key of cases) rows[key] = await run(key);
  return rows;
}

const alone = (shape) => async () => ({ hookwell: await steady(shape) });
const besidePeers = (shape) => () => each(['hookwell', ...PEERS], (name) => steady(shape, name));
const pause = (sender, paused) => call(sender, 'PUT', '/sending', { paused });
const recorded = (sender) =>
  until('recording', async () => (await sender.sql('select from hookwell.queue limit 1')).length === 0);
const anHourAgo = () => new Date(Date.now() - 3_600_000);

/** A subscriber apart from the measured ones, with `count` deliveries waiting, and its endpoint's path. */
async function backlog(sender, traffic, count, fields) {
  const { id: to } = await call(sender, 'POST', '/app', { name: 'Backlog' });
  const { id } = await call(sender, 'POST', `/app/${to}/endpoint`, fields);
  await traffic.publish(count, { batch: 500, to });
  await sender.sql('checkpoint');
  return `/app/${to}/endpoint/${id}`;
}

const DEAD = { hangs: (origin) => `${origin}/hang/`, 'answers 500': (origin) => `${origin}/fail/` };

export const WORKLOADS = {
  single: besidePeers({}),
  fanout: besidePeers({ subscribers: 20, endpointsEach: 10, events: 5000 }),
  latency: besidePeers({ events: 1500, perSecond: 200 }),
  batch: alone({ events: 100_000, batch: 100 }),
  noisy: alone({ events: 4000, perSecond: 500, hanging: 20 }),

  drain: () =>
    each([50_000, 500_000], (count) =>
      withTraffic('hookwell', {}, async (traffic, sender) => {
        await traffic.time(() => traffic.publish(6000));
        await pause(sender, true);
        await traffic.publish(count, { batch: 500 });
        await sender.sql('checkpoint');
        return { perSecond: (await traffic.time(() => pause(sender, false))).perSecond };
      }),
    ),

  // The same backlog is first paused, so that both rates are taken on a database of the same size.
  dead: () =>
    withTraffic('hookwell', {}, async (traffic, sender) => {
      const path = await backlog(sender, traffic, 500_000, { url: traffic.origin, paused: true });
      const rows = { 'no backlog due': await traffic.measure(30_000) };
      for (const [kind, urlAt] of Object.entries(DEAD).reverse()) {
        await call(sender, 'PATCH', path, { url: urlAt(traffic.origin), paused: false });
        rows[`500,000 due; it ${kind}`] = await traffic.measure(30_000);
      }
      await call(sender, 'PATCH', path, { paused: true });
      return { ...rows, 'no backlog due, again': await traffic.measure(30_000) };
    }),

  recovery: () =>
    withTraffic('hookwell', { endpoint: { disabled: true } }, async (traffic, sender) => {
      await traffic.publish(50_000, { batch: 500 });
      for (const app of traffic.apps) {
        const [{ id }] = (await call(sender, 'GET', `/app/${app}/endpoint`)).data;
        await call(sender, 'PATCH', `/app/${app}/endpoint/${id}`, { disabled: false });
      }
      const alone = await traffic.time(() => call(sender, 'POST', '/recovery', { filter: { since: anHourAgo() } }));
      const live = await traffic.measure(30_000);
      const path = await backlog(sender, traffic, 50_000, { url: `${traffic.origin}/fail/`, disabled: true });
      await call(sender, 'PATCH', path, { disabled: false });
      await call(sender, 'POST', `${path}/recover`, { since: anHourAgo() });
      const beside = await traffic.time(() => traffic.publish(30_000));
      return { '50,000 recovered': { perSecond: alone.perSecond }, live, 'live, beside a recovery': beside };
    }),

  cron: () =>
    withTraffic('hookwell', { env: { WORKER: 'off' } }, async (traffic, sender) => {
      await traffic.publish(50_000, { batch: 500 });
      return { '50,000 waiting': { perSecond: (await traffic.time(sender.cron)).perSecond } };
    }),

  github() {
    const events = createRequire(import.meta.url)('@octokit/webhooks-examples');
    const all = events.flatMap(({ examples }) => examples.map((example) => JSON.stringify(example)));
    return besidePeers({
      events: 10_000,
      payloads: all.filter(({ length }) => length >= 10_000 && length <= 25_000),
    })();
  },
  large: () => besidePeers({ events: 500, payloads: randomPayloads(2 ** 20, 16) })(),
  slow: besidePeers({ events: 15_000, delayMs: 200 }),
  busy: besidePeers({ subscribers: 1 }),
  many: alone({ subscribers: 10_000 }),
  embedded: alone({ embedded: true, events: 10_000 }),
  filtered: alone({ endpoint: { eventTypes: ['order.*'], payloadFilter: { n: { $gte: 0 } } } }),
  ordered: () =>
    each([1, 100], (subscribers) =>
      steady({ subscribers, events: subscribers > 1 ? 5000 : 1500, endpoint: { ordered: true } }),
    ),
  throttled: () =>
    each([20, 500], (throttleRate) =>
      steady({ subscribers: 1, events: throttleRate * 10, endpoint: { throttleRate } }),
    ),
  schemes: () =>
    each(
      ['standard', 'ed25519', 'simple', 'github', 'stripe', 'shopify', 'twilio', 'slack', 'paddle'],
      (signatureScheme) => steady({ events: 15_000, endpoint: { signatureScheme } }),
    ),

  // A key made in the console is looked up on every request, unlike the API_KEY setting.
  'stored-key': alone({
    async publisher(sender) {
      const apiKey = `hwk_${sender.apiKey}`;
      const hash = createHash('sha256').update(apiKey).digest('hex');
      await sender.sql(
        `insert into hookwell.api_key (id, name, token_hash, hint, scope) values ('key', 'Bench', $1, '', 'full')`,
        [hash],
      );
      return { ...sender, apiKey };
    },
  }),

  // Next is loaded by the first request for a page.
  'after-a-page': alone({ publisher: (sender) => fetch(`${sender.url}/sign-in`).then(() => sender) }),

  // A vacuum between two bursts leaves statistics that take the queue for empty.
  'after-a-vacuum': () =>
    withTraffic('hookwell', {}, async (traffic, sender) => {
      await traffic.time(() => traffic.publish(20_000));
      await recorded(sender);
      await sender.sql('vacuum (truncate false) hookwell.queue');
      return { hookwell: await traffic.time(() => traffic.publish(30_000)) };
    }),

  async https() {
    const folder = mkdtempSync(join(tmpdir(), 'hookwell-tls-'));
    const [key, cert] = ['key.pem', 'cert.pem'].map((name) => join(folder, name));
    const request =
      'req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=bench -addext subjectAltName=IP:127.0.0.1';
    execFileSync('openssl', [...request.split(' '), '-keyout', key, '-out', cert], { stdio: 'ignore' });
    const certificate = { key: readFileSync(key), cert: readFileSync(cert) };
    return alone({ certificate, env: { NODE_EXTRA_CA_CERTS: cert } })().finally(() =>
      rmSync(folder, { recursive: true }),
    );
  },

  storage: () =>
    withTraffic('hookwell', {}, async (traffic, sender) => {
      await traffic.time(() => traffic.publish(100_000, { batch: 100 }));
      await recorded(sender);
      return each(['event', 'idempotency_key', 'delivery', 'attempt'], async (table) => {
        const [{ bytes }] = await sender.sql('select (pg_total_relation_size($1) / 100000)::int as bytes', [
          `hookwell.${table}`,
        ]);
        return { 'bytes per event': bytes };
      });
    }),

  // Publishing goes on at full speed for many times the retention period.
  retention: () =>
    withTraffic('hookwell', { env: { RETENTION: '5s' } }, (traffic, sender) =>
      each([1, 2, 3, 4, 5, 6, 7, 8, 9, 10], async () => {
        const { perSecond } = await traffic.time(() => traffic.publish(75_000));
        const [size] = await sender.sql(`select (select count(*)::int from hookwell.event) as events,
          (select sum(pg_total_relation_size('hookwell.' || name)) / 1e6 from unnest('{event,delivery,attempt}'::text[]) name)::int as megabytes`);
        return { perSecond, ...size };
      }),
    ),

  start: () =>
    each(['PostgreSQL', 'embedded'], (database) =>
      withSender('hookwell', { embedded: database === 'embedded' }, async (sender) => {
        const megabytes = peakMegabytes(sender);
        await sender.kill('SIGTERM');
        const began = performance.now();
        await sender.restart();
        const ready = performance.now();
        await fetch(`${sender.url}/sign-in`).then((response) => response.text());
        return {
          'ms to serve the API': Math.round(ready - began),
          'ms for the first page': Math.round(performance.now() - ready),
          'megabytes at the first start': megabytes,
        };
      }),
    ),
};
