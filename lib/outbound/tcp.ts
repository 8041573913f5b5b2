import { connect, isIPv4, isIPv6, type Socket } from 'node:net';

const HEAD_START_MS = 300;
const MAX_PER_FAMILY = 3;

export const shortlist = (addresses: string[]) =>
  [isIPv4, isIPv6].flatMap((isFamily) => addresses.filter(isFamily).slice(0, MAX_PER_FAMILY));

const arrived = Buffer.allocUnsafeSlow(64 * 1024);

/** Left to itself, Node allocates 64 KiB for each read, however short the response. */
function open(host: string, port: number, signal: AbortSignal) {
  const callback = (length: number): boolean => socket.push(Buffer.from(arrived.subarray(0, length)));
  const socket = connect({ host, port, signal, noDelay: true, onread: { buffer: arrived, callback } });
  return socket;
}

/**
 * Connects to whichever IP address accepts first, giving each a head start over the next.
 * Node's own fallback gives up on an address when it moves on, which fails distant hosts.
 */
export function connectToAny(addresses: string[], port: number, signal: AbortSignal): Promise<Socket> {
  const hosts = shortlist(addresses);
  const sockets: Socket[] = [];
  let timer: NodeJS.Timeout | undefined;
  let connected = false;

  return new Promise((resolve, reject) => {
    function tryNext() {
      clearTimeout(timer);
      if (signal.aborted) return reject(signal.reason);
      const host = hosts[sockets.length];
      if (!host) {
        if (sockets.every((socket) => socket.destroyed)) reject(sockets[0]?.errored);
        return;
      }
      const socket = open(host, port, signal);
      sockets.push(socket);
      timer = setTimeout(tryNext, HEAD_START_MS);
      socket.on('error', () => connected || tryNext());
      socket.once('connect', () => {
        connected = true;
        clearTimeout(timer);
        for (const other of sockets) if (other !== socket) other.destroy();
        resolve(socket);
      });
    }
    tryNext();
  });
}
