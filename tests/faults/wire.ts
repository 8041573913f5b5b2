import { once } from 'node:events';
import net from 'node:net';

/** A TCP relay to a loopback port, whose connections can be cut in mid-statement, or fall silent. */
export async function startWire(port) {
  const sockets = new Set();
  const silent = new Set();
  const server = net.createServer({ allowHalfOpen: true }, (near) => {
    const far = net.connect(port, '127.0.0.1');
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from.setNoDelay());
      from.on('error', () => {}).on('close', () => sockets.delete(from) && !silent.has(from) && to.destroy());
      from.pipe(to);
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const cut = () => sockets.forEach((socket) => socket.destroy());
  return {
    port: server.address().port,
    cut,
    /** As in a failover: the open connections pass on nothing more, not even their end. New ones work. */
    silence: () => sockets.forEach((socket) => silent.add(socket.unpipe().pause())),
    stop: () => (server.close(), cut()),
  };
}
