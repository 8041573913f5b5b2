import type { IncomingMessage, ServerResponse } from 'node:http';
import { PORTAL_TOKEN_PREFIX } from '@/lib/access/tokens';
import { answerError } from '@/lib/api/errors';
import { answerPublish } from '@/lib/api/publish';

/** Any other spelling of these paths reaches the same function through Hono. */
const PUBLISH_URL = /^(\/api\/v1\/(?:app\/([\w-][\w.-]*)|batch)\/msg)(\?[^#]*)?$/;

/** Serves a publish, or gives nothing for another request. Making a web Request of each costs a tenth of the rate. */
export function servePublish(request: IncomingMessage, response: ServerResponse, requestId: string) {
  const [, path, subscriber, query = ''] = (request.method === 'POST' && PUBLISH_URL.exec(request.url!)) || [];
  // Portal tokens must wait for their turn, which Hono sees to.
  if (!path || request.headers.authorization?.includes(PORTAL_TOKEN_PREFIX)) return undefined;
  return answerPublish({ subscriber, query, headers: request.headers, body: request })
    .catch((error) => {
      // What is left of the body is dropped, so that the connection can carry the next request.
      request.resume();
      return answerError(error, { method: 'POST', path, requestId });
    })
    .then(({ status, json, headers }) => {
      const own = {
        'content-type': 'application/json',
        'content-length': Buffer.byteLength(json),
        'x-request-id': requestId,
      };
      response.writeHead(status, headers ? { ...own, ...headers } : own).end(json);
    });
}
