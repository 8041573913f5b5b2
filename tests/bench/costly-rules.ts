import * as costly from '../support/costly-rules';
import { call, forgetPeak, peakMegabytes, withSender } from './senders';
import { range, startTraffic } from './traffic';

const addEndpoints = async (sender, app, url, count, filterOf) => {
  for (const n of range(count)) await call(sender, 'POST', `/app/${app}/endpoint`, { url, payloadFilter: filterOf(n) });
};

/** The body is made once, so that making it does not delay the measured events. */
function publisher(sender, app, events) {
  const body = JSON.stringify({ messages: events.map(([eventType, payload]) => ({ app, eventType, payload })) });
  const headers = { authorization: `Bearer ${sender.apiKey}` };
  return async () => {
    const response = await fetch(`${sender.url}/api/v1/batch/msg?with_content=false`, {
      method: 'POST',
      headers,
      body,
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`The batch got ${response.status}: ${text}`);
  };
}

const validated = (schema, payload, count) => async (sender, app) => {
  await call(sender, 'POST', '/event-type', { name: 'costly', validatePayloads: true, schemas: { 1: schema } });
  return publisher(
    sender,
    app,
    range(count).map(() => ['costly', payload]),
  );
};

/** Each sets up one subscriber, and gives the call to repeat. No event passes the filters, so none is delivered. */
const CASES = {
  'nothing costly': async () => undefined,
  async '100 filters of 4 KB'(sender, app, url) {
    await addEndpoints(sender, app, url, 100, costly.wideFilter);
    return publisher(
      sender,
      app,
      range(1000).map(() => ['order.paid', costly.widePayload(-1)]),
    );
  },
  async '$in with 1,300 objects'(sender, app, url) {
    await addEndpoints(sender, app, url, 100, () => costly.objectsFilter);
    return publisher(sender, app, [['order.paid', costly.manyItems({ b: 1 })]]);
  },
  'a backtracking pattern': validated(costly.nameSchema, { name: costly.LONG_NAME }, 100),
  'a backreference': validated(
    { properties: { name: { pattern: '^(\\w+\\s?)*\\1$' } } },
    { name: costly.LONG_NAME },
    10,
  ),
  'oneOf on 100,000 items': validated(costly.branchesSchema, costly.manyItems({ a: 1 }), 1),
  'nested references': validated(costly.nestedSchema('allOf', { type: 'object' }), {}, 100),
  'a cycle of oneOf and allOf': validated(costly.cyclicSchema, { name: 'Tom', lives: 9 }, 100),
  async 'a broken filter'(sender, app, url) {
    await addEndpoints(sender, app, url, 1, () => null);
    await sender.sql(`update hookwell.endpoint set payload_filter = '{' where subscriber_id = $1`, [app]);
    await sender.sql('update hookwell.subscriber set settings_version = settings_version + 1 where id = $1', [app]);
    return publisher(sender, app, [['order.paid', {}]]);
  },
  async '5,000 types, one edited'(sender, app) {
    await costly.addValidatedTypes(sender, 5000);
    const pages = range(5).map((page) =>
      publisher(
        sender,
        app,
        range(1000).map((n) => [`type.${page * 1000 + n + 1}`, { n }]),
      ),
    );
    return async () => {
      await call(sender, 'PATCH', '/event-type/type.1', { description: String(Date.now()) });
      for (const publish of pages) await publish();
    };
  },
};

/** Other subscribers' times from publish to arrival, while one subscriber's costly call is made again and again. */
export async function costlyRules({ events = 1500, subscribers = 100 } = {}) {
  const rows = {};
  for (const [name, setUp] of Object.entries(CASES)) {
    rows[name] = await withSender('hookwell', {}, async (sender) => {
      const traffic = await startTraffic(sender, { subscribers });
      try {
        const { id } = await call(sender, 'POST', '/app', { name: 'Costly' });
        const repeat = await setUp(sender, id, `${traffic.origin}/fail/`);
        await traffic.time(() => traffic.publish(events / 5));
        forgetPeak(sender);
        let [calls, over] = [0, false];
        const began = performance.now();
        const [{ p50, p99 }] = await Promise.all([
          traffic.time(() => traffic.publish(events, { perSecond: 200 })).finally(() => (over = true)),
          (async () => {
            for (; repeat && !over; calls++) await repeat();
          })(),
        ]);
        const costlyMs = calls && Math.round((performance.now() - began) / calls);
        return { p50, p99, megabytes: peakMegabytes(sender), 'ms a costly call': costlyMs };
      } finally {
        traffic.stop();
      }
    });
  }
  return rows;
}
