import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import { finished } from 'node:stream/promises';
import proxyAddress from 'proxy-addr';
import { CLIENT_IP_HEADER, trustClientIpHeader } from '@/lib/access/client-ip';
import { config } from '@/lib/config';
import { packagePath } from '@/lib/package-root';

async function loadNext(httpServer: Server, dev: boolean) {
  Object.assign(process.env, { NODE_ENV: dev ? 'development' : 'production', NEXT_TELEMETRY_DISABLED: '1' });
  const { default: next } = await import('next');
  const app = next({ dev, dir: packagePath(''), hostname: config().HOST, port: config().PORT, httpServer });
  await app.prepare();
  const handle = app.getRequestHandler();
  const { serveInTurn } = await import('./page-turns');
  return (request: IncomingMessage, response: ServerResponse) =>
    serveInTurn(request, response, () => Promise.all([handle(request, response), finished(response).catch(() => {})]));
}

/** Next is loaded by the first request for a page, so a process that serves only the API never pays for it. */
export function servePages(httpServer: Server, dev: boolean) {
  const trusted = proxyAddress.compile(config().TRUSTED_PROXIES);
  let loading: ReturnType<typeof loadNext> | undefined;
  trustClientIpHeader();

  return async (request: IncomingMessage, response: ServerResponse) => {
    request.headers[CLIENT_IP_HEADER] = proxyAddress(request, trusted);
    const handle = await (loading ??= loadNext(httpServer, dev));
    await handle(request, response);
  };
}
