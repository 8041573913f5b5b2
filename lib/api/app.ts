import { Hono } from 'hono';
import { HookwellError } from '@/lib/errors';
import { answerError } from './errors';
import { openApiDocument } from './openapi';
import { addPublishRoutes } from './publish';
import { ROUTES } from './routes';
import { serve } from './serve';

/** The REST API. It has no middleware, which would slow publishing: `serve` does the shared work of all other calls. */
export const api = new Hono({ strict: false }).basePath('/api/v1');

addPublishRoutes(api);

for (const route of ROUTES.filter(({ run }) => run)) {
  api.on(route.method, route.path.replace(/\{(\w+)\}/g, ':$1'), (c) => serve(c, route));
}

api.get('/openapi.json', (c) => c.json(openApiDocument()));

api.onError(answerError);
api.notFound((c) =>
  answerError(new HookwellError('not_found', `Hookwell has no such ${c.req.method} call. See /docs/api.`), c),
);
