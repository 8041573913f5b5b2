import { withSender } from './senders';
import { startTraffic } from './traffic';

const RECEIVERS = {
  healthy: undefined,
  '1% of 503s': () => Math.random() < 0.01,
  '5% of 503s': () => Math.random() < 0.05,
  'takes 50 at once': (busy) => busy >= 50,
};

// Short waits, so that the figure is the rate of sending and not the wait for the last retry.
const endpoint = { retrySchedule: Array(30).fill('100ms').join() };

/** One endpoint that takes 200 ms, and refuses some requests with 503. */
export async function stumbling(events = 15_000) {
  const rows = {};
  for (const [name, refuses] of Object.entries(RECEIVERS)) {
    rows[name] = await withSender('hookwell', {}, async (sender) => {
      const traffic = await startTraffic(sender, { subscribers: 1, delayMs: 200, refuses, endpoint });
      const timed = traffic.time(() => traffic.publish(events, { batch: 100 }));
      const { perSecond, duplicates } = await timed.finally(traffic.stop);
      const percent = Math.round((100 * perSecond) / (rows.healthy?.perSecond ?? perSecond));
      return { perSecond, '% of healthy': percent, refused: traffic.refused(), duplicates };
    });
  }
  return rows;
}
