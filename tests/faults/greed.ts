// What a greedy or broken client does. The fault suite and the benchmark share these.
import { once } from 'node:events';
import http from 'node:http';
import net from 'node:net';

/** Repeats a request on each of many connections, ignoring Retry-After. `answers` counts them by status. */
export function flood(url, connections, { body = undefined, ...options }) {
  const agent = new http.Agent({ keepAlive: true });
  const seen = { answers: {}, retryAfter: undefined, errors: 0 };
  let stopped = false;
  function ask() {
    if (stopped) return;
    const request = http.request(url, { agent, ...options }, (response) => {
      seen.answers[response.statusCode] = (seen.answers[response.statusCode] ?? 0) + 1;
      if (response.statusCode === 429) seen.retryAfter = response.headers['retry-after'];
      response
        .on('error', () => {})
        .on('close', ask)
        .resume();
    });
    request.on('error', () => stopped || seen.errors++).end(body);
  }
  for (let count = 0; count < connections; count++) ask();
  return {
    seen,
    stop() {
      stopped = true;
      agent.destroy();
    },
  };
}

/** Sends `sent` bytes of a body, chunked or of a declared `length`, and then nothing. */
export async function stallUpload(url, headers, { sent, length = undefined }) {
  const { host, hostname, port, pathname } = new URL(url);
  const socket = net.connect(Number(port), hostname).on('error', () => {});
  await once(socket, 'connect');
  const all = { host, ...headers, ...(length ? { 'content-length': length } : { 'transfer-encoding': 'chunked' }) };
  const lines = Object.entries(all).map(([name, value]) => `${name}: ${value}\r\n`);
  const start = ' '.repeat(sent);
  const body = length ? start : `${sent.toString(16)}\r\n${start}\r\n`;
  await new Promise((written) => socket.write(`POST ${pathname} HTTP/1.1\r\n${lines.join('')}\r\n${body}`, written));
  const upload = { socket, answer: '', closed: false };
  socket.on('data', (data) => (upload.answer += data)).on('close', () => (upload.closed = true));
  return upload;
}
