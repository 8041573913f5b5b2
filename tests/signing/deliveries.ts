import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { generateSecret, revealedKey } from '@/lib/signing/secrets';
import { createSigner } from '@/lib/signing/sign';
import { formBody, PAYLOAD } from './fixtures';

/** Gives deliveries as a receiver sees them, after a trip over HTTP. */
export async function startDeliveries() {
  const arrived = new Map();
  const server = createServer(async (request, response) => {
    const { headers } = request;
    arrived.set(headers['webhook-id'], {
      headers,
      url: `http://${headers.host}${request.url}`,
      body: await buffer(request),
    });
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  async function addEndpoint({ scheme, custom, form = false, secret = generateSecret(scheme) }) {
    const url = `http://127.0.0.1:${server.address().port}/in?k=a%2Fb&k=2`;
    let secrets = [{ secret, expiresAt: null }];
    return {
      id: 'ep_1',
      key: revealedKey(scheme, secret),
      async rotate(graceSeconds) {
        const expiresAt = Date.now() + graceSeconds * 1000;
        secrets = [
          { secret: generateSecret(scheme), expiresAt: null },
          ...secrets.map((old) => ({ ...old, expiresAt })),
        ];
        return revealedKey(scheme, secrets[0].secret);
      },
      async deliver() {
        const id = `msg_${crypto.randomUUID()}`;
        const body = Buffer.from(form ? formBody(PAYLOAD) : PAYLOAD);
        const sign = createSigner({ scheme, custom, endpointId: 'ep_1', secrets });
        const signed = sign({ id, eventType: 'invoice.paid', eventId: 'inv-7', url, body, form, now: Date.now() });
        const type = form ? 'application/x-www-form-urlencoded' : 'application/json';
        await fetch(signed.url, { method: 'POST', body, headers: { ...signed.headers, 'content-type': type } });
        return arrived.get(id);
      },
    };
  }

  return { addEndpoint, stop: () => server.close() };
}

/** The same delivery with one digit of its payload changed. */
export const tampered = (delivery) => ({
  ...delivery,
  body: Buffer.from(delivery.body.toString().replace('1.50', '9.50')),
});
