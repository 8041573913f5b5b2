import { once } from 'node:events';
import { request } from 'node:http';
import { isIPv6, type Socket } from 'node:net';
import type { Resolve } from './dns';
import { codeOf, Failure } from './failure';
import { hostOf } from './guard';
import { connectToAny, shortlist } from './tcp';
import { credentialsOf } from './url';

/** Like `connectToAny`, through an HTTP proxy. The proxy is given only checked addresses, never a name to resolve. */
export function throughProxy(proxyUrl: string, resolve: Resolve): typeof connectToAny {
  const proxy = new URL(proxyUrl);
  const credentials = credentialsOf(proxy);
  const token = credentials && Buffer.from(`${credentials.username}:${credentials.password}`).toString('base64');
  const authorization = token ? { 'proxy-authorization': `Basic ${token}` } : {};

  async function askForTunnel(target: string, signal: AbortSignal): Promise<{ socket: Socket; status: number }> {
    try {
      const socket = await connectToAny(await resolve(hostOf(proxy)), Number(proxy.port || 80), signal);
      const headers = { host: target, connection: 'keep-alive', ...authorization };
      const asking = request({ method: 'CONNECT', path: target, headers, createConnection: () => socket });
      const [response] = await once(asking.end(), 'connect');
      return { socket, status: response.statusCode };
    } catch (error) {
      throw new Failure('proxy_unreachable', error instanceof Failure ? error.detail : codeOf(error));
    }
  }

  return async (addresses, port, signal) => {
    let detail = '';
    for (const address of shortlist(addresses)) {
      const { socket, status } = await askForTunnel(`${isIPv6(address) ? `[${address}]` : address}:${port}`, signal);
      if (status >= 200 && status < 300) return socket;
      socket.destroy();
      detail = `the proxy answered ${status}`;
      if (status < 500) throw new Failure('proxy_refused', detail);
    }
    throw new Failure('unreachable', detail);
  };
}
