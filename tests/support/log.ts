import { idFloor } from '@/lib/ids';
import type { Hookwell } from './hookwell';
import { until } from './until';

export const EPOCH = new Date(0);

/** A new subscriber with one endpoint, and short ways to fill and read its log. */
export async function newLog(hookwell: Hookwell, url: string, settings = {}) {
  const { id: app } = await hookwell.svix.application.create({ name: 'Northwind' });
  const addEndpoint = async (fields: object) => (await hookwell.api('POST', `/app/${app}/endpoint`, fields)).body.id;
  const endpoint = await addEndpoint({ url, ...settings });
  const deliveries = async (id = endpoint) =>
    (await hookwell.svix.messageAttempt.listAttemptedMessages(app, id, { limit: 250 })).data;
  return {
    app,
    endpoint,
    addEndpoint,
    deliveries,
    patch: (fields: object) => hookwell.api('PATCH', `/app/${app}/endpoint/${endpoint}`, fields),
    /** `payload` is source text. Gives the event's id. */
    async publish(fields = {}, payload = '{}') {
      const head = JSON.stringify({ eventType: 'invoice.paid', ...fields }).slice(0, -1);
      const answer = await hookwell.api('POST', `/app/${app}/msg`, `${head},"payload":${payload}}`);
      if (answer.status !== 202) throw new Error(answer.text);
      return answer.body.id as string;
    },
    /** Waits until the endpoint's deliveries, oldest first, have these statuses. */
    reach: (...statuses: string[]) =>
      until(`the statuses ${statuses}`, async () => {
        const present = (await deliveries()).map((delivery) => delivery.statusText).reverse();
        return String(present) === String(statuses);
      }),
    /** Stores exhausted deliveries of events from one millisecond, faster than failing them would. Gives their ids. */
    async storeFailures(count: number, at = Date.now() - 1000) {
      const rows = await hookwell.sql(
        `with events as (
          insert into hookwell.event (id, subscriber_id, event_type, payload)
          select $1 || lpad(n::text, 7, '0') || right($3, 12), $2, 'invoice.paid', '{}' from generate_series(1, $4) n
          returning *)
        insert into hookwell.delivery
          (event_id, endpoint_id, subscriber_id, event_type, status, attempt_count, cause, status_code)
        select id, $3, $2, event_type, 'failed', 1, 'server_error', 500 from events returning event_id`,
        [idFloor('msg', at), app, endpoint, count],
      );
      return rows.map((row) => row.event_id as string).sort();
    },
  };
}
