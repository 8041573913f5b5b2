import { flood, stallUpload } from '../faults/greed';
import { call, forgetPeak, peakMegabytes, withSender } from './senders';
import { randomPayloads, range, startTraffic } from './traffic';

/** Other subscribers' times from publish to arrival, at 200 events a second, while one subscriber takes all that it can. */
export const greedyTenant = ({ events = 2000, largeEvents = 250, connections = 200 } = {}) =>
  withSender('hookwell', {}, async (sender) => {
    const small = await startTraffic(sender, {});
    // Only publishes over 32 KiB take turns to be read.
    const larger = await startTraffic(sender, { subscribers: 10, payloads: randomPayloads(40_000, 16) });

    async function tenant(count, [payload]) {
      const { id } = await call(sender, 'POST', '/app', { name: 'Greedy' });
      for (const _ of range(count)) {
        await call(sender, 'POST', `/app/${id}/msg?with_content=false`, { eventType: 'report', payload });
      }
      const { token } = await call(sender, 'POST', `/auth/app-portal-access/${id}`, { readOnly: true });
      const headers = { authorization: `Bearer ${token}`, cookie: `hookwell.portal=${token}` };
      const ask = (path, count) => flood(sender.url + path, count, { headers });
      return {
        list: (count) => ask(`/api/v1/app/${id}/msg?limit=250`, count),
        browse: (count) => ask(`/portal/${id}/events`, count),
      };
    }

    async function stall(shape) {
      const key = { authorization: `Bearer ${sender.apiKey}` };
      const uploads = await Promise.all(range(2).map(() => stallUpload(`${sender.url}/api/v1/batch/msg`, key, shape)));
      return { stop: () => uploads.forEach(({ socket }) => socket.destroy()) };
    }

    async function beside(greed, traffic = small) {
      forgetPeak(sender);
      const { p50, p99 } = await traffic.time(() => traffic.publish(events, { perSecond: 200 })).finally(greed?.stop);
      const { 200: served = 0, 429: refused = 0 } = greed?.seen?.answers ?? {};
      return { p50, p99, megabytes: peakMegabytes(sender), served, refused };
    }

    try {
      const [heavy, light] = [
        await tenant(largeEvents, randomPayloads(1e6, 1)),
        await tenant(250, randomPayloads(1024, 1)),
      ];
      for (const traffic of [small, larger]) await traffic.time(() => traffic.publish(events));
      await sender.sql('checkpoint');
      const rows = {
        'nobody greedy': await beside(),
        'lists of 1 MB events, on 8 connections': await beside(heavy.list(8)),
        [`lists of 1 MB events, on ${connections} connections`]: await beside(heavy.list(connections)),
        [`lists of small events, on ${connections} connections`]: await beside(light.list(connections)),
        'two stalled chunked uploads': await beside(await stall({ sent: 100_000 }), larger),
        'two stalled uploads of a declared length': await beside(
          await stall({ sent: 100_000, length: 2 ** 24 }),
          larger,
        ),
      };
      // The first pages load Next, which is no tenant's doing.
      await beside(light.browse(1));
      return { ...rows, [`a page, on ${connections} connections`]: await beside(light.browse(connections)) };
    } finally {
      [small, larger].forEach((traffic) => traffic.stop());
    }
  });
