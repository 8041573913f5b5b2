import type { Socket } from 'node:net';
import { codeOf } from './failure';

export interface Listener {
  /** Is given each chunk that arrives, before undici. Says whether undici should have it too. */
  onBytes(chunk: Buffer): boolean;
  /** undici refuses what it has read. Says whether the socket should stay open all the same. */
  onRefusal(): boolean;
}

/** Whether undici raised the error over the form of a response, on a socket that is sound. */
const isRefusal = (error: Error) =>
  error.name === 'HTTPParserError' ||
  ['UND_ERR_HEADERS_OVERFLOW', 'UND_ERR_RES_CONTENT_LENGTH_MISMATCH'].includes(codeOf(error)) ||
  ['bad response', 'bad upgrade'].includes(error.message);

/**
 * undici has no lenient mode, and destroys the socket at a response that it refuses: after a `100 Continue`, before the
 * status has even come. This lets the listener of the moment keep the socket and read on, without parsing anything twice.
 */
export function tap(socket: Socket, owner: { listener?: Listener }) {
  const { push, destroy } = socket;
  socket.push = (chunk) => (chunk && owner.listener?.onBytes(chunk) === false) || push.call(socket, chunk);
  socket.destroy = (error, ...rest) => {
    const kept = error && !socket.readableEnded && isRefusal(error) && owner.listener?.onRefusal();
    return kept ? socket : destroy.call(socket, error, ...rest);
  };
  return socket;
}
