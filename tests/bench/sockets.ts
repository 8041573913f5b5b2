// HTTP on bare sockets: Node's own client and server would take more of the machine than the sender under test.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import net from 'node:net';
import tls from 'node:tls';

/** Calls back with each message's head and the start of its body. The rest is counted and dropped. */
function onMessages(socket, take) {
  let [text, message, missing] = ['', undefined, 0];
  socket.setNoDelay(true).setEncoding('latin1');
  socket.on('data', (chunk) => {
    for (text += chunk; ; message = undefined) {
      if (!message) {
        const end = text.indexOf('\r\n\r\n') + 4;
        if (end < 4) return;
        const head = text.slice(0, end);
        missing = Number(/\r\ncontent-length: *(\d+)/i.exec(head)[1]);
        if (text.length < end + Math.min(missing, 32)) return;
        message = [head, text.slice(end, end + 32)];
        text = text.slice(end);
      }
      const taken = Math.min(missing, text.length);
      text = text.slice(taken);
      if ((missing -= taken) > 0) return;
      take(...message);
    }
  });
}

/**
 * A port each. Paths under /ok/ answer 200 after `delayMs`, /fail/ answers 500, and /hang/ never answers.
 * `refuses` is told how many requests wait for their 200, and says whether one more gets a 503 at once.
 */
export async function startReceivers(count, onDelivery, { delayMs, certificate, refuses } = {}) {
  const sockets = new Set();
  let [busy, refused] = [0, 0];
  function serve(socket) {
    sockets.add(socket.on('error', () => {}).on('close', () => sockets.delete(socket)));
    const answer = (status) => socket.write(`HTTP/1.1 ${status} OK\r\ncontent-length: 2\r\n\r\nok`);
    onMessages(socket, (head, body) => {
      if (head.startsWith('/fail/', 5)) answer(500);
      if (!head.startsWith('/ok/', 5)) return;
      if (refuses?.(busy)) {
        refused++;
        return answer(503);
      }
      onDelivery(/^POST ([^ ?]+)/.exec(head)[1], body);
      if (!delayMs) return answer(200);
      busy++;
      setTimeout(() => {
        busy--;
        answer(200);
      }, delayMs);
    });
  }
  const servers = Array.from({ length: count }, () =>
    certificate ? tls.createServer(certificate, serve) : net.createServer(serve),
  );
  await Promise.all(
    servers.map((server) => once(server.listen({ port: 0, host: '127.0.0.1', backlog: 4096 }), 'listening')),
  );
  return {
    origins: servers.map((server) => `${certificate ? 'https' : 'http'}://127.0.0.1:${server.address().port}`),
    refused: () => refused,
    stop() {
      for (const each of [...servers, ...sockets]) (each.destroy ?? each.close).call(each);
    },
  };
}

/** One keep-alive connection. Each post carries an idempotency key, as the SDKs' do. */
export async function connect({ url, apiKey }) {
  const { host, hostname, port } = new URL(url);
  const socket = net.connect(Number(port), hostname);
  await once(socket, 'connect');
  let waiting;
  onMessages(socket, (head) => (head.startsWith('202', 9) ? waiting.resolve() : waiting.reject(new Error(head))));
  socket.on('error', () => {}).on('close', () => waiting?.reject(new Error('The sender closed a connection.')));
  const headers = `host: ${host}\r\nauthorization: Bearer ${apiKey}\r\ncontent-type: application/json`;
  return {
    post: (path, body) =>
      new Promise((resolve, reject) => {
        waiting = { resolve, reject };
        const length = Buffer.byteLength(body);
        socket.write(
          `POST /api/v1${path} HTTP/1.1\r\n${headers}\r\nidempotency-key: ${randomUUID()}\r\ncontent-length: ${length}\r\n\r\n${body}`,
        );
      }),
    close: () => socket.destroy(),
  };
}
