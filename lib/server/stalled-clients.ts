import type { ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { refuseUnreadable } from './unreadable-request';

/** How long a client may send none of its request's body, or read none of its answer. */
const PATIENCE_SECONDS = { sending: 10, reading: 60 };

type HttpSocket = Socket & { _httpMessage?: ServerResponse };

/** What the server is waiting for this client to do, if anything. Bytes that lie unread here are not its fault. */
function awaited({ _httpMessage: response, writableLength }: HttpSocket) {
  if (writableLength > 0) return 'reading';
  if (response && !response.req.complete && response.req.readableLength === 0) return 'sending';
}

/** Closes the connections of stalled clients, which hold memory and turns. One timer for all costs a request nothing. */
export function dropStalledClients(sockets: Set<HttpSocket>) {
  const stalls = new WeakMap<Socket, { moved: number; seconds: number }>();
  return setInterval(() => {
    for (const socket of sockets) {
      const doing = awaited(socket);
      if (!doing) {
        stalls.delete(socket);
        continue;
      }
      const moved = doing === 'sending' ? socket.bytesRead : socket.bytesWritten - socket.writableLength;
      const stall = stalls.get(socket);
      if (stall?.moved !== moved) stalls.set(socket, { moved, seconds: 0 });
      else if (++stall.seconds >= PATIENCE_SECONDS[doing]) {
        refuseUnreadable(Object.assign(new Error('The client stalled'), { code: 'ERR_HTTP_REQUEST_TIMEOUT' }), socket);
      }
    }
  }, 1000).unref();
}
