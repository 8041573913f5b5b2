import * as current from 'svix';
import * as older from 'svix-v1';
import { beforeAll, expect } from 'vitest';
import { documentChecker, unique, useReceiver } from './fixtures';

/** Both SDKs, with the names that differ between them. */
export const SDKS = [
  {
    version: '2.8.0',
    sdk: current,
    upsert: 'upsert',
    setHeaders: 'setHeaders',
    types: 'eventTypes',
    rate: 'throttleRate',
  },
  {
    version: '1.99.1',
    sdk: older,
    upsert: 'update',
    setHeaders: 'updateHeaders',
    types: 'filterTypes',
    rate: 'rateLimit',
  },
];

/** Clients whose every answer is also checked against the OpenAPI document. */
export function useClients(hookwell, sdk) {
  let check;
  beforeAll(async () => void (check = await documentChecker(hookwell)));

  async function checkedFetch(url, init) {
    const response = await fetch(url, init);
    check(init.method, url, response.status, await response.clone().text());
    return response;
  }
  const client = (token = hookwell.apiKey) =>
    new sdk.Svix(token, { serverUrl: hookwell.url, retryScheduleInMs: [], fetch: checkedFetch });

  /** A subscriber with one endpoint, each named by its uid. */
  async function setUp(respond = undefined, fields = {}) {
    const svix = client();
    const receiver = await useReceiver(respond);
    const { uid: app } = await svix.application.create({ name: 'Acme', uid: unique('acme') });
    const endpoint = await svix.endpoint.create(app, { url: receiver.url, uid: 'main', ...fields });
    const publish = (more = {}) => svix.message.create(app, { eventType: 'order.placed', payload: { n: 1 }, ...more });
    return { svix, receiver, app, endpoint, publish };
  }
  return { client, setUp };
}

export const expectStatus = (call, code) => expect(call).rejects.toMatchObject({ code });

export const idsOf = async (list) => (await list).data.map(({ id }) => id);
