import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { api } from '@/lib/api/app';
import { config } from '@/lib/config';
import { newId } from '@/lib/ids';
import { log } from '@/lib/log';
import { answerCron } from '@/lib/worker/cron';
import { servePages } from './pages';
import { servePublish } from './publishing';
import { dropStalledClients } from './stalled-clients';
import { refuseUnreadable } from './unreadable-request';

/** The SDKs' ingest calls, which Hookwell lacks, get the API's 404 in JSON. */
const API_PATH = /^\/(api\/v1|ingest)([/?]|$)/;
const CRON_PATH = /^\/api\/cron\/retries\/?(\?|$)/;

/** Refusals are logged, and all else at the debug level. A query may hold a token, so it is left out. */
function logRequest(request: IncomingMessage, response: ServerResponse, requestId: string, began: number) {
  const level = response.statusCode >= 400 ? 'info' : 'debug';
  if (!log().isLevelEnabled(level)) return;
  const { method, url = '' } = request;
  log()[level](
    { requestId, method, path: url.split('?')[0], status: response.statusCode, ms: Date.now() - began },
    'Request',
  );
}

/** Serves `/api/v1` itself, which is many times quicker than a Next route, and hands pages to Next. */
export async function listen(dev: boolean) {
  const { HOST, PORT } = config();
  // Longer than the usual load balancer's 60 s, so that it never reuses a connection that is being closed here.
  const server = createServer({ keepAliveTimeout: 75_000 });
  const stopping = new AbortController();
  const serveApi = getRequestListener(api.fetch);
  const serveCron = getRequestListener((request) => answerCron(request, stopping.signal));
  const servePage = servePages(server, dev);

  const sockets = new Set<Socket>();
  server.on('connection', (socket) => sockets.add(socket.on('close', () => sockets.delete(socket))));
  const dropping = dropStalledClients(sockets);

  function closeIdle() {
    server.closeIdleConnections();
    // Node counts a connection that has sent nothing yet as busy. Browsers and HTTP pools open such ones ahead of need.
    for (const socket of sockets) if (socket.bytesRead === 0) socket.destroy();
  }

  function serveOther(request: IncomingMessage, response: ServerResponse, requestId: string) {
    const serve = API_PATH.test(request.url!) ? serveApi : CRON_PATH.test(request.url!) ? serveCron : servePage;
    return serve(request, response.setHeader('x-request-id', requestId));
  }

  server.on('clientError', refuseUnreadable);
  server.on('request', async (request, response) => {
    const [requestId, began] = [newId('req'), Date.now()];
    if (stopping.signal.aborted) response.setHeader('connection', 'close');
    try {
      await (servePublish(request, response, requestId) ?? serveOther(request, response, requestId));
    } catch (err) {
      log().error({ err, requestId }, 'A request failed');
      if (response.headersSent) response.destroy();
      else
        response
          .writeHead(500, { 'x-request-id': requestId })
          .end(`Hookwell failed. Its log has the reason, under ${requestId}.`);
    }
    logRequest(request, response, requestId, began);
  });

  await once(server.listen({ host: HOST, port: PORT, backlog: 4096 }), 'listening').catch((cause) => {
    const reason = cause.code === 'EADDRINUSE' ? 'another program uses it' : cause.code;
    throw new Error(`Cannot listen on ${HOST}:${PORT}: ${reason}. Set PORT or HOST.`, { cause });
  });

  return {
    /** Takes no new connection, and waits for the requests in flight. */
    async stop() {
      stopping.abort();
      const closing = setInterval(closeIdle, 100);
      await new Promise((closed) => server.close(closed));
      clearInterval(closing);
      clearInterval(dropping);
    },
  };
}
