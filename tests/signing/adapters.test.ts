import { once } from 'node:events';
import express from 'express';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { expressHandler, fetchHandler, handleOnce, memoryStore, verifyRequest } from '@/lib/signing/hookwell-verify';
import { generateSecret } from '@/lib/signing/secrets';
import { PAYLOAD, signed } from './fixtures';

const secret = generateSecret('standard');

function webhookRequest(url, { replaceBody, ...choices } = {}) {
  const { request } = signed({ secret, url, now: Date.now(), ...choices });
  const headers = { ...request.headers, 'content-type': 'application/json' };
  return new Request(request.url, { method: 'POST', headers, body: replaceBody ?? request.body });
}

async function serveExpress(...middleware) {
  const app = express().post('/in', ...middleware);
  app.use((error, _request, response, _next) => response.status(500).send(error.message));
  const server = app.listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return (choices) => fetch(webhookRequest(`http://127.0.0.1:${server.address().port}/in?k=1`, choices));
}

// `work` may return a status to answer with.
const ADAPTERS = {
  express: (options, work) =>
    serveExpress(
      expressHandler({ secret, ...options }, async (webhook, _request, response) => {
        const status = await work(webhook);
        if (status) response.sendStatus(status);
      }),
    ),
  fetch(options, work) {
    const route = fetchHandler({ secret, ...options }, async (webhook) => {
      const status = await work(webhook);
      if (status) return new Response(null, { status });
    });
    const serverError = () => new Response(null, { status: 500 });
    return (choices) => route(webhookRequest('https://example.com/in?k=1', choices)).catch(serverError);
  },
};

describe.each(Object.entries(ADAPTERS))('the %s adapter', (_name, start) => {
  test('handles each id once', async () => {
    const seen = [];
    const send = await start({}, (webhook) => void seen.push([webhook.id, webhook.text()]));
    expect([await send(), await send(), await send({ id: 'msg_2' })].map(({ status }) => status)).toEqual([
      204, 200, 204,
    ]);
    expect(seen).toEqual([
      ['msg_1', PAYLOAD],
      ['msg_2', PAYLOAD],
    ]);
  });

  test('handles the retry after a handler throws or answers with an error', async () => {
    const work = vi.fn().mockRejectedValueOnce(new Error('database down')).mockResolvedValueOnce(503);
    const send = await start({}, work);
    expect([await send(), await send(), await send(), await send()].map(({ status }) => status)).toEqual([
      500, 503, 204, 200,
    ]);
    expect(work).toHaveBeenCalledTimes(3);
  });

  test('does not acknowledge a duplicate while the first may yet fail', async () => {
    let fail;
    const work = vi.fn().mockReturnValueOnce(new Promise((_resolve, reject) => (fail = reject)));
    const send = await start({}, work);
    const first = send();
    await vi.waitFor(() => expect(work).toHaveBeenCalled(), 20_000);
    expect((await send()).status).toBe(409);
    fail(new Error('database down'));
    expect([await first, await send()].map(({ status }) => status)).toEqual([500, 204]);
  });

  test('refuses forged and oversized requests, which do not use up the id', async () => {
    const work = vi.fn();
    const send = await start({ maxBodyBytes: 200 }, work);
    const forged = await send({ replaceBody: '{}' });
    expect([forged.status, (await forged.json()).code]).toEqual([401, 'invalid_signature']);
    expect((await send({ body: 'x'.repeat(201) })).status).toBe(413);
    expect(work).not.toHaveBeenCalled();
    expect((await send()).status).toBe(204);
  });

  test('passes duplicates on without a store, and knows the URL that Twilio signs', async () => {
    const send = await start({ scheme: 'twilio', store: false }, () => 202);
    expect([await send({ scheme: 'twilio' }), await send({ scheme: 'twilio' })].map(({ status }) => status)).toEqual([
      202, 202,
    ]);
  });

  test('refuses a missing secret at start-up', () => {
    expect(() => start({ secret: undefined }, vi.fn())).toThrow(/environment variable/);
  });
});

test('Express works after a parser that keeps the bytes, and explains one that does not', async () => {
  const keepBytes = express.json({ verify: (request, _response, bytes) => (request.rawBody = bytes) });
  const behind = async (parser) => (await serveExpress(parser, expressHandler({ secret }, vi.fn())))();
  expect((await behind(express.raw({ type: '*/*' }))).status).toBe(204);
  expect((await behind(express.urlencoded())).status).toBe(204);
  expect((await behind(keepBytes)).status).toBe(204);
  expect(await (await behind(express.json())).text()).toMatch(/express\.raw/);
});

test('verifyRequest reads a Request, and explains one that was read already', async () => {
  const request = webhookRequest('https://example.com/in');
  expect((await verifyRequest(request, { secret })).text()).toBe(PAYLOAD);
  await expect(verifyRequest(request, { secret })).rejects.toMatchObject({ code: 'body_not_raw' });
});

describe('the memory store', () => {
  test('lets a hung claim lapse, and a late failure does not undo the success that followed', async () => {
    let time = 0;
    const store = memoryStore({ claimSeconds: 10, keepSeconds: 100, now: () => time });
    expect([store.claim('a'), store.claim('a')]).toEqual(['claimed', 'running']);
    time = 10_000;
    expect(await handleOnce(store, 'a', () => {})).toBe('handled');
    store.release('a');
    expect(store.claim('a')).toBe('done');
    time = 110_000;
    expect(store.claim('a')).toBe('claimed');
  });

  test('forgets the oldest ids when it is full', () => {
    const store = memoryStore({ maxIds: 2 });
    for (const id of 'abc') store.complete(id);
    expect([...'cba'].map((id) => store.claim(id))).toEqual(['done', 'done', 'claimed']);
  });
});
