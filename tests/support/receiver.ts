import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { until } from './until';

export type Received = { method: string; path: string; headers: Record<string, string>; body: Buffer; at: number };

/** A status, a whole answer, `'hang'` (never answer) or `'reset'` (drop the connection). */
type Answer = number | { status?: number; headers?: object; body?: string | Buffer } | 'hang' | 'reset';

/** A function that returns no answer is left to use `response` itself. `count` is 1 for the first request. */
export type Respond = Answer | ((request: Received, response: http.ServerResponse, count: number) => unknown);

type Options = { tls?: https.ServerOptions; host?: string; port?: number };

/** A real HTTP or HTTPS server on loopback that records what it is sent. */
export async function startReceiver(respond: Respond = 200, { tls, host = '127.0.0.1', port = 0 }: Options = {}) {
  const requests: Received[] = [];
  const sockets = new Set();
  let connections = 0;

  async function answer(request: Received, response: http.ServerResponse) {
    const count = requests.push(request);
    const result = typeof respond === 'function' ? await respond(request, response, count) : respond;
    if (result === 'reset') response.socket.resetAndDestroy();
    else if (typeof result === 'number') response.writeHead(result).end();
    else if (result?.constructor === Object) response.writeHead(result.status ?? 200, result.headers).end(result.body);
  }

  const server = tls ? https.createServer(tls) : http.createServer();
  server.on('request', (incoming, response) => {
    const chunks = [];
    incoming.on('data', (chunk) => chunks.push(chunk));
    incoming.on('end', () => {
      const { method, url: path, headers } = incoming;
      answer({ method, path, headers, body: Buffer.concat(chunks), at: Date.now() }, response);
    });
  });
  server.on('connection', (socket) => {
    connections++;
    sockets.add(socket.on('close', () => sockets.delete(socket)));
  });
  await once(server.listen({ port, host, backlog: 4096 }), 'listening');
  port = server.address().port;

  return {
    url: `${tls ? 'https' : 'http'}://${host.includes(':') ? `[${host}]` : host}:${port}/`,
    port,
    requests,
    /** How many connections were ever accepted, and how many are still open. */
    connections: () => connections,
    openSockets: () => sockets.size,
    respondWith(next: Respond) {
      respond = next;
    },
    /** Waits for at least `count` requests, and returns all so far. */
    async waitFor(count = 1, timeoutMs?: number) {
      await until(`${count} requests at the receiver`, () => requests.length >= count, timeoutMs);
      return [...requests];
    },
    async stop() {
      const closed = new Promise((resolve) => server.close(resolve));
      for (const socket of sockets) socket.destroy();
      await closed;
    },
  };
}
