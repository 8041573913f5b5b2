import { LRUCache } from 'lru-cache';
import { createDial, type DialOptions } from './dial';
import { createResolver, type DnsOptions } from './dns';
import { Exchange, noResponse, type Outcome } from './exchange';
import { Pool } from './pool';

export type { Outcome };

export type ClientOptions = DialOptions & DnsOptions & { maxIdleSockets?: number };

/** `headers` holds names and values in turn. Credentials in `url` are not sent: pass them as `authorization`. */
export type OutboundRequest = { url: string; headers: string[]; body: Uint8Array; timeoutMs: number };

export type Client = {
  /** Never rejects: each failure is an outcome with a cause. */
  post(request: OutboundRequest): Promise<Outcome>;
  /** How many requests have no outcome yet. */
  underWay(): number;
  /** Resolves once no request is under way. */
  idle(): Promise<void>;
  /** Waits for the requests under way, then closes every socket. */
  close(): Promise<void>;
};

/** The one HTTP client. Everything that Hookwell sends to a URL goes through it, and so through the address guard. */
export function createClient(options: ClientOptions): Client {
  const resolver = createResolver(options);
  const pool = new Pool(createDial(options, resolver.resolve), options.maxIdleSockets);
  const targets = new LRUCache<string, { origin: string; path: string }>({ max: 10_000 });
  const drained: (() => void)[] = [];
  let underWay = 0;

  function parseTarget(text: string) {
    const url = URL.parse(text);
    if (url?.protocol !== 'https:' && url?.protocol !== 'http:') return undefined;
    const target = { origin: url.origin, path: url.pathname + url.search };
    targets.set(text, target);
    return target;
  }

  async function idle() {
    if (underWay) await new Promise<void>((resolve) => drained.push(resolve));
  }

  return {
    post: ({ url, headers, body, timeoutMs }) =>
      new Promise((resolve) => {
        const target = targets.get(url) ?? parseTarget(url);
        if (!target) return resolve(noResponse('internal', 'ERR_INVALID_URL'));
        const connection = pool.take(target.origin);
        underWay++;
        new Exchange(pool, { method: 'POST', path: target.path, headers, body }, timeoutMs, (outcome) => {
          resolve(outcome);
          if (--underWay === 0) while (drained.length) drained.pop()!();
        }).send(connection);
      }),

    underWay: () => underWay,
    idle,

    async close() {
      pool.close();
      await idle();
      resolver.close();
    },
  };
}
