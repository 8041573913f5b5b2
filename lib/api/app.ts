import { Readable } from 'node:stream';
import type { ReadableStream } from 'node:stream/web';
import { type Context, Hono } from 'hono';
import { HookwellError } from '@/lib/errors';
import { toResponse } from './answer';
import { portalCaller } from './authenticate';
import { answerError } from './errors';
import { answerInTurn } from './in-turn';
import { openApiDocument } from './openapi';
import { answerPublish } from './publish';
import { ROUTES } from './routes';
import { serve } from './serve';

/** The REST API. It has no middleware: `serve` does the shared work of all calls but publishing. */
export const api = new Hono({ strict: false }).basePath('/api/v1');

api.on('POST', ['/app/:app/msg', '/batch/msg'], async (c) => {
  const caller = await portalCaller(c.req.header('authorization'));
  // A portal token cannot publish, but even refusing it takes a lookup.
  return caller ? answerInTurn(c, caller, { answer: () => publish(c) }) : publish(c);
});

async function publish({ req }: Context) {
  const body = req.raw.body ? Readable.fromWeb(req.raw.body as ReadableStream) : Readable.from([]);
  // The request may break off while nothing reads it yet, or any more.
  body.on('error', () => {});
  const query = new URL(req.url).search;
  return toResponse(await answerPublish({ subscriber: req.param('app'), query, headers: req.header(), body }));
}

for (const route of ROUTES.filter(({ run }) => run)) {
  api.on(route.method, route.path.replace(/\{(\w+)\}/g, ':$1'), (c) => serve(c, route));
}

api.get('/openapi.json', (c) => c.json(openApiDocument()));

function refuse(error: unknown, { req: { method, path }, env }: Context) {
  return toResponse(answerError(error, { method, path, requestId: env?.outgoing?.getHeader('x-request-id') }));
}

api.onError(refuse);
api.notFound((c) =>
  refuse(new HookwellError('not_found', `Hookwell has no such ${c.req.method} call. See /docs/api.`), c),
);
