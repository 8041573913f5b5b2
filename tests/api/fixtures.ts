import { Ajv2020 } from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { API_KEY_PREFIX } from '@/lib/access/tokens';
import { hashToken, newToken } from '@/lib/encryption';
import { newId } from '@/lib/ids';
import { type Hookwell, startHookwell } from '../support/hookwell';
import { startReceiver } from '../support/receiver';

/** A server for the whole test file. */
export function useHookwell(options = {}) {
  const hookwell = {} as Hookwell;
  beforeAll(async () => void Object.assign(hookwell, await startHookwell(options)));
  afterAll(() => hookwell.stop?.());
  return hookwell;
}

export async function useReceiver(respond = undefined) {
  const receiver = await startReceiver(respond);
  onTestFinished(() => receiver.stop());
  return receiver;
}

export const bearer = (token) => ({ authorization: `Bearer ${token}` });

let count = 0;
export const unique = (name) => `${name}-${++count}`;

/** The body of a call that must succeed. */
export async function ok(call) {
  const { status, body, text } = await call;
  expect(status, text).toBeLessThan(300);
  return body;
}

/** Checks that the call is a 422, and gives the place of its first problem. */
export async function refusedAt(call) {
  const { status, body, text } = await call;
  expect(status, text).toBe(422);
  return body.detail[0].loc.join('.');
}

/** Gives the new subscriber's path. */
export async function newSubscriber(hookwell) {
  return `/app/${(await ok(hookwell.api('POST', '/app', { name: 'Acme' }))).id}`;
}

/** Keys are made in the console, which these tests do not drive. */
export async function newApiKey(hookwell, scope) {
  const token = newToken(API_KEY_PREFIX);
  const id = newId('key');
  await hookwell.sql(
    `insert into hookwell.api_key (id, name, token_hash, hint, scope) values ($1, 'Test', $2, '', $3)`,
    [id, hashToken(token), scope],
  );
  return { token, revoke: () => hookwell.sql('update hookwell.api_key set revoked_at = now() where id = $1', [id]) };
}

/** Gives a function that checks an answer against the server's own OpenAPI document. */
export async function documentChecker(hookwell) {
  const document = await ok(hookwell.api('GET', '/openapi.json'));
  const ajv = addFormats(new Ajv2020({ strict: false })).addSchema(document, 'api');
  return (method, url, status, text) => {
    const { pathname } = new URL(url, hookwell.url);
    const path = Object.keys(document.paths).find((template) =>
      new RegExp(`^${template.replace(/\{\w+\}/g, '[^/]+')}$`).test(pathname),
    );
    const responses = document.paths[path]?.[method.toLowerCase()]?.responses ?? {};
    const key = status in responses || status < 400 ? status : 'default';
    const where = `${method} ${pathname} answered ${status}`;
    expect(responses, where).toHaveProperty([key]);
    if (!responses[key].content) return expect(text, where).toBe('');
    const [type] = Object.keys(responses[key].content);
    const steps = ['paths', path, method.toLowerCase(), 'responses', key, 'content', type, 'schema'];
    const validate = ajv.getSchema(`api#/${steps.map((step) => encodeURI(`${step}`.replaceAll('/', '~1'))).join('/')}`);
    validate(type === 'application/json' ? JSON.parse(text) : text);
    expect(validate.errors, `${where}: ${text}`).toBeNull();
  };
}
