import { expect, onTestFinished } from 'vitest';
import { startHookwell } from './hookwell';
import { startReceiver } from './receiver';
import { until } from './until';

/** A server that stops when the test ends. */
export async function hookwellForTest(options?) {
  const hookwell = await startHookwell(options);
  onTestFinished(() => hookwell.stop());
  return hookwell;
}

/** A new subscriber with one endpoint on a receiver of its own, which stops when the test ends. */
export async function scene(hookwell, respond?, endpointFields = {}, subscriberFields = {}) {
  const call = async (method, path, body?, through = hookwell) => {
    const answer = await through.api(method, path, body);
    expect(answer.status, answer.text).toBeLessThan(300);
    return answer.body;
  };
  const { id: app } = await call('POST', '/app', { name: 'Subscriber', ...subscriberFields });

  async function addEndpoint(respond?, fields = {}, through = hookwell) {
    const receiver = await startReceiver(respond);
    onTestFinished(() => receiver.stop());
    const { id } = await call('POST', `/app/${app}/endpoint`, { url: receiver.url, ...fields }, through);
    const path = `/app/${app}/endpoint/${id}`;
    const deliveries = () =>
      hookwell.sql('select * from hookwell.delivery_log where endpoint_id = $1 order by event_id', [id]);
    return {
      id,
      path,
      receiver,
      deliveries,
      /** The `n` of each payload that arrived, in order. */
      arrived: () => receiver.requests.map(({ body }) => JSON.parse(body).n),
      patch: (changes, through?) => call('PATCH', path, changes, through),
      row: async () => (await hookwell.sql('select * from hookwell.endpoint where id = $1', [id]))[0],
      resend: (eventId) => call('POST', `/app/${app}/msg/${eventId}/endpoint/${id}/resend`),
      /** Waits until exactly `count` deliveries have the status, and gives them. */
      settled: (status, count = 1) =>
        until(`${count} ${status} deliveries`, async () => {
          const rows = (await deliveries()).filter((row) => row.status === status);
          return rows.length === count && rows;
        }),
    };
  }

  return {
    app,
    call,
    addEndpoint,
    ...(await addEndpoint(respond, endpointFields)),
    publish: (payload = {}, fields = {}, through?) =>
      call('POST', `/app/${app}/msg`, { eventType: 'order.paid', payload, ...fields }, through),
    /** Publishes `{n}` for `count` numbers from `first`, in batches. */
    async publishMany(count, first = 0, through?) {
      for (let at = 0; at < count; at += 1000) {
        const messages = Array.from({ length: Math.min(1000, count - at) }, (_, index) => ({
          app,
          eventType: 'order.paid',
          payload: { n: first + at + index },
        }));
        const { data } = await call('POST', '/batch/msg?with_content=false', { messages }, through);
        expect(data.filter(({ id }) => !id)).toEqual([]);
      }
    },
  };
}

export const range = (count) => Array.from({ length: count }, (_, index) => index);

/** Returns once the worker has polled and claimed after this moment, so that "nothing was sent" means something. */
export async function workerHasRun(hookwell) {
  const probe = await scene(hookwell, (_request, _response, count) => (count < 3 ? 500 : 200), {
    retrySchedule: '300ms,300ms',
  });
  await probe.publish();
  await probe.settled('delivered');
}
