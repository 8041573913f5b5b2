import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../support/until';
import { adminReader } from './pages';
import { withSender } from './senders';
import { percentile, startTraffic } from './traffic';

const [SUBSCRIBERS, EVENTS] = [10_000, 50_000];
const PAGES = [
  '',
  '/failures',
  '/failures?by=cause',
  '/failures/group?cause=server_error',
  '/deliveries',
  '/deliveries?status=pending',
  '/deliveries?cause=server_error',
  '/subscribers',
].map((path) => `/admin${path}`);

/** Every one of 10,000 endpoints answers 500: how fast that is taken, and what it does to the console and to others. */
export const outage = () =>
  withSender('hookwell', { env: { RETRY_SCHEDULE: '1h' } }, async (sender) => {
    const healthy = await startTraffic(sender, {});
    const failing = await startTraffic(sender, { subscribers: SUBSCRIBERS, failing: SUBSCRIBERS });
    const read = await adminReader(sender);
    const untried = () => sender.sql('select from hookwell.queue where not logged limit 1');
    const rows = { 'live traffic, before': { perSecond: (await healthy.measure(30_000)).perSecond } };

    const began = performance.now();
    await failing.publish(EVENTS);
    await until('every first attempt', async () => (await untried()).length === 0, 300_000);
    rows['failed attempts'] = { perSecond: Math.round((EVENTS * 1000) / (performance.now() - began)) };

    for (const page of PAGES) await read(page);
    let publishing = true;
    const published = failing.publish(30_000, { perSecond: 1000 }).finally(() => (publishing = false));
    const times = PAGES.map(() => []);
    for (; publishing; await sleep(100)) {
      for (const [index, page] of PAGES.entries()) times[index].push((await read(page)).ms);
    }
    await published;
    for (const [index, page] of PAGES.entries()) {
      rows[`${page}, at 1,000 failures a second`] = {
        p50: percentile(times[index], 0.5),
        p95: percentile(times[index], 0.95),
      };
    }

    rows['live traffic, beside 80,000 waiting retries'] = { perSecond: (await healthy.measure(30_000)).perSecond };
    [healthy, failing].forEach((traffic) => traffic.stop());
    return rows;
  });
