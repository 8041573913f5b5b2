import { PAYLOAD } from '../signing/fixtures';
import { startHookwell } from '../support/hookwell';
import { startReceiver } from '../support/receiver';
import { until } from '../support/until';

/** Gives deliveries from a running Hookwell, as a receiver sees them. */
export async function startDeliveries() {
  const [hookwell, receiver] = await Promise.all([startHookwell(), startReceiver()]);

  async function call(method, route, body) {
    const answer = await hookwell.api(method, route, body);
    if (answer.status >= 300) throw new Error(`${method} ${route} answered ${answer.status}: ${answer.text}`);
    return answer.body;
  }

  /** Each endpoint has a subscriber of its own, so that it gets only its own events. */
  async function addEndpoint({ scheme, custom, form, secret }) {
    const app = `/app/${(await call('POST', '/app', { name: scheme })).id}`;
    const { id } = await call('POST', `${app}/endpoint`, {
      url: `${receiver.url}in?k=a%2Fb&k=2`,
      signatureScheme: scheme,
      customSignature: custom,
      contentType: form ? 'form' : 'json',
      secret,
    });
    const secretRoute = `${app}/endpoint/${id}/secret`;
    return {
      id,
      key: (await call('GET', secretRoute)).key,
      rotate: async (gracePeriodSeconds) => (await call('POST', `${secretRoute}/rotate`, { gracePeriodSeconds })).key,
      async deliver() {
        const text = `{"eventType":"invoice.paid","eventId":"${crypto.randomUUID()}","payload":${PAYLOAD}}`;
        const event = await call('POST', `${app}/msg`, text);
        const find = () => receiver.requests.find(({ headers }) => headers['webhook-id'] === event.id);
        await until(`the delivery of ${event.id}`, find);
        const { headers, path, body } = find();
        return { headers, body, url: `http://${headers.host}${path}` };
      },
    };
  }

  return { addEndpoint, stop: () => Promise.all([hookwell.stop(), receiver.stop()]) };
}

/** The same delivery with one digit of its payload changed. */
export const tampered = (delivery) => ({
  ...delivery,
  body: Buffer.from(delivery.body.toString().replace('1.50', '9.50')),
});
