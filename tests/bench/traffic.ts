import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../support/until';
import { call } from './senders';
import { connect, startReceivers } from './sockets';

export const range = (count) => Array.from({ length: count }, (_, index) => index);

export const percentile = (values, share) =>
  Number(Float64Array.from(values).sort()[Math.floor((values.length - 1) * share)].toFixed(1));

/** JSON strings that do not compress. */
export const randomPayloads = (bytes, count) =>
  range(count).map(() => `"${randomBytes(bytes / 2 - 16).toString('hex')}"`);

/**
 * Subscribers, their receivers and 64 publishing connections. The first `hanging` subscribers never answer,
 * or the first `failing` answer 500.
 */
export async function startTraffic(sender, shape) {
  const {
    subscribers = 100,
    endpointsEach = 1,
    hanging = 0,
    failing = 0,
    endpoint = {},
    payloads = randomPayloads(1024, 512),
  } = shape;
  const [sentAt, seen] = [[], new Set()];
  let [delays, duplicates, lastAt, next, expected] = [[], 0, 0, 0, 0];

  const onDelivery = (path, body) => {
    const n = Number(/"n":(\d+)/.exec(body)[1]);
    if (seen.size === seen.add(`${path} ${n}`).size) return duplicates++;
    lastAt = performance.now();
    delays.push(lastAt - sentAt[n]);
  };
  const receivers = await startReceivers(Math.min(subscribers, 100), onDelivery, shape);
  const originOf = (s) => receivers.origins[s % receivers.origins.length];

  const apps = [];
  await Promise.all(
    range(8).map(async (lane) => {
      for (let s = lane; s < subscribers; s += 8) {
        apps[s] = (await call(sender, 'POST', '/app', { name: `Subscriber ${s}` })).id;
        for (const e of range(endpointsEach)) {
          const url = `${originOf(s)}/${s < hanging ? 'hang' : s < failing ? 'fail' : 'ok'}/${s}/${e}`;
          await call(sender, 'POST', `/app/${apps[s]}/endpoint`, { url, ...endpoint });
        }
      }
    }),
  );
  const connections = await Promise.all(range(64).map(() => connect(sender)));

  function message(to) {
    const n = next++;
    sentAt[n] = performance.now();
    if (!to && n % subscribers >= hanging + failing) expected += endpointsEach;
    return {
      app: to ?? apps[n % subscribers],
      fields: `"eventType":"order.paid","payload":{"n":${n},"data":${payloads[n % payloads.length]}}`,
    };
  }

  /** To the subscribers in turn or, without expecting deliveries, all `to` one other. */
  async function publish(count, { perSecond, batch, to } = {}) {
    const began = performance.now();
    let taken = 0;
    await Promise.all(
      connections.slice(0, batch ? 4 : undefined).map(async ({ post }) => {
        while (taken < count) {
          const due = began + (taken * 1000) / perSecond;
          taken += batch ?? 1;
          if (perSecond) await sleep(Math.max(0, due - performance.now()));
          if (batch) {
            const messages = range(batch).map(() => message(to));
            const list = messages.map(({ app, fields }) => `{"app":"${app}",${fields}}`);
            await post('/batch/msg?with_content=false', `{"messages":[${list}]}`);
          } else {
            const { app, fields } = message(to);
            await post(`/app/${app}/msg?with_content=false`, `{${fields}}`);
          }
        }
      }),
    );
  }

  /** From the start of `work` to the last delivery of all that has been published. It throws if one is lost. */
  async function time(work) {
    delays = [];
    const began = performance.now();
    await work();
    await until('every accepted event to be delivered', () => seen.size >= expected, 300_000);
    const perSecond = Math.round((delays.length * 1000) / (lastAt - began));
    return { perSecond, p50: percentile(delays, 0.5), p99: percentile(delays, 0.99), duplicates };
  }

  return {
    apps,
    origin: originOf(0),
    refused: receivers.refused,
    publish,
    time,
    /** A fifth more events go first, untimed. */
    async measure(events, options) {
      if (!hanging) await time(() => publish(events / 5, options));
      return time(() => publish(events, options));
    },
    stop() {
      connections.forEach(({ close }) => close());
      receivers.stop();
    },
  };
}
