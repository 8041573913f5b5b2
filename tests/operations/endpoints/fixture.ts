import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { startHookwell, type Hookwell } from '../../support/hookwell';
import { startReceiver } from '../../support/receiver';

export const MASK = '********';

/** One server for the file. `setUp` gives a new subscriber with one endpoint on a receiver of its own. */
export function withServer() {
  let hookwell: Hookwell;
  beforeAll(async () => void (hookwell = await startHookwell()));
  afterAll(() => hookwell?.stop());

  return async function setUp(fields: object | ((url: string) => object) = {}) {
    const receiver = await startReceiver();
    onTestFinished(() => receiver.stop());
    const { id: app } = await hookwell.svix.application.create({ name: 'Acme' });
    const create = (body) => hookwell.api('POST', `/app/${app}/endpoint`, { url: receiver.url, ...body });
    const created = await create(typeof fields === 'function' ? fields(receiver.url) : fields);
    expect(created.status, created.text).toBe(201);
    const endpoint = created.body;
    const call = (method, path = '', body?, headers?) =>
      hookwell.api(method, `/app/${app}/endpoint/${endpoint.id}${path}`, body, headers);
    const publish = () => hookwell.svix.message.create(app, { eventType: 'invoice.paid', payload: { note: 'Grüße' } });

    /** Publishes an event and gives the request that arrives. */
    async function deliver() {
      const count = receiver.requests.length;
      await publish();
      return (await receiver.waitFor(count + 1)).at(-1);
    }

    async function linkWith(capabilities: string[]) {
      const { token } = await hookwell.svix.authentication.appPortalAccess(app, { capabilities });
      return { authorization: `Bearer ${token}` };
    }

    return { hookwell, receiver, app, endpoint, create, call, publish, deliver, linkWith };
  };
}

/** `field: message` of a 422's first complaint. */
export function refusal({ status, body, text }) {
  expect(status, text).toBe(422);
  const [{ loc, msg }] = body.detail;
  return `${loc.slice(1).join('.')}: ${msg}`;
}
