import type { Socket } from 'node:net';
import { createSecureContext } from 'node:tls';
import { promisify } from 'node:util';
import { buildConnector } from 'undici';
import type { Stage } from './causes';
import type { Resolve } from './dns';
import { Failure } from './failure';
import { type AddressRules, hostOf, judgeAddress } from './guard';
import { throughProxy } from './proxy';
import { connectToAny } from './tcp';

export type DialOptions = AddressRules & {
  /** An `http://` URL, with credentials if the proxy wants them. */
  proxy?: string;
  /** Certificate authorities to trust in place of Node's. */
  ca?: string;
};

export type Dial = (origin: string, signal: AbortSignal, onStage: (stage: Stage) => void) => Promise<Socket>;

/** Every outbound socket is opened here, and only to an address that the guard has just passed. */
export function createDial(options: DialOptions, resolve: Resolve): Dial {
  const connect = options.proxy ? throughProxy(options.proxy, resolve) : connectToAny;
  const secureContext = createSecureContext({ ca: options.ca });
  const startTls = promisify(buildConnector({ secureContext, timeout: 0, maxCachedSessions: 1000 }));

  return async (origin, signal, onStage) => {
    const url = new URL(origin);
    const { protocol } = url;
    const hostname = hostOf(url);
    const port = url.port || (protocol === 'https:' ? '443' : '80');

    onStage('dns');
    const addresses = await resolve(hostname);
    const allowed = addresses.filter((address) => judgeAddress(address, protocol, options) === 'allowed');
    if (!allowed.length) {
      const address = addresses[0]!;
      throw new Failure(judgeAddress(address, protocol, options) === 'plain_http' ? 'plain_http' : 'blocked', address);
    }

    onStage('connect');
    const socket = await connect(allowed, Number(port), signal);
    if (protocol === 'http:') return socket;

    onStage('tls');
    // A server name is sent without the trailing dot of a fully qualified host.
    const host = url.hostname.replace(/\.$/, '');
    return (await startTls({ protocol, host, hostname, port, httpSocket: socket }))!;
  };
}
