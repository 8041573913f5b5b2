import type { HeaderSource } from './read-headers';
import { handleOnce, memoryStore, type ReplayStore } from './replay-store';
import { bodyNotRaw, WebhookVerificationError } from './verification-error';
import { createVerifier, type ReceivedRequest, type VerifyOptions, type Webhook } from './verify';

export interface RequestOptions extends VerifyOptions {
  /** Default 25 MiB. */
  maxBodyBytes?: number;
}

export interface HandlerOptions extends RequestOptions {
  /** Default: a new `memoryStore()`. `false` hands duplicates to the handler. */
  store?: ReplayStore | false;
}

async function readBody(chunks: AsyncIterable<Uint8Array>, maxBodyBytes = 25 * 1024 * 1024): Promise<Uint8Array> {
  const parts = [];
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > maxBodyBytes) {
      throw new WebhookVerificationError('body_too_large', `The body is larger than ${maxBodyBytes} bytes.`);
    }
    parts.push(chunk);
  }
  return Buffer.concat(parts);
}

async function fromFetch(request: Request, { maxBodyBytes }: RequestOptions): Promise<ReceivedRequest> {
  if (request.bodyUsed) throw bodyNotRaw();
  const body = request.body ? await readBody(request.body, maxBodyBytes) : '';
  return { body, headers: request.headers, url: request.url };
}

/** Reads and verifies a Fetch `Request`. It does not drop duplicates; `fetchHandler` does. */
export async function verifyRequest(request: Request, options: RequestOptions): Promise<Webhook> {
  return createVerifier(options)(await fromFetch(request, options));
}

interface Answer {
  status: number;
  code: string;
  message: string;
}

const DUPLICATE: Answer = { status: 200, code: 'duplicate', message: 'This webhook has been handled already.' };
const RUNNING: Answer = { status: 409, code: 'running', message: 'This webhook is being handled. Try again later.' };

/** What both adapters do. Gives an answer when the handler was not run. */
function createReceiver(options: HandlerOptions) {
  const verify = createVerifier(options);
  const store = options.store || memoryStore();
  return async (read: Promise<ReceivedRequest>, handle: (webhook: Webhook) => Promise<boolean>) => {
    let webhook: Webhook;
    try {
      webhook = verify(await read);
    } catch (error) {
      if (!(error instanceof WebhookVerificationError) || error.status >= 500) throw error;
      return { status: error.status, code: error.code, message: error.message };
    }
    const outcome = await handleOnce(store, options.store === false ? undefined : webhook.id, () => handle(webhook));
    if (outcome === 'duplicate') return DUPLICATE;
    if (outcome === 'running') return RUNNING;
  };
}

/**
 * A route for Next.js, Hono and other Fetch servers. It answers 204 unless the handler returns a `Response`.
 * If the handler throws or answers outside 2xx, the retry is handled afresh.
 */
export function fetchHandler(
  options: HandlerOptions,
  handler: (webhook: Webhook, request: Request) => unknown,
): (request: Request) => Promise<Response> {
  const receive = createReceiver(options);
  return async (request) => {
    let response = new Response(null, { status: 204 });
    const answer = await receive(fromFetch(request, options), async (webhook) => {
      const result = await handler(webhook, request);
      // Frameworks bring Response classes of their own, which instanceof would take for a success.
      if (typeof result === 'object' && result && 'ok' in result && 'headers' in result) response = result as Response;
      return response.ok;
    });
    return answer ? Response.json(answer, { status: answer.status }) : response;
  };
}

/** The parts of Express's request that the adapter uses. */
export interface ExpressRequest extends AsyncIterable<Uint8Array> {
  headers: HeaderSource;
  readableDidRead: boolean;
  protocol: string;
  originalUrl: string;
  get(name: string): string | undefined;
  body?: unknown;
  rawBody?: unknown;
}

/** The parts of Express's response that the adapter uses. */
export interface ExpressResponse {
  statusCode: number;
  headersSent: boolean;
  status(code: number): this;
  set(name: string, value: string): this;
  json(body: unknown): unknown;
  end(): unknown;
}

async function fromExpress(request: ExpressRequest, { maxBodyBytes }: RequestOptions): Promise<ReceivedRequest> {
  // NestJS and Firebase keep the bytes in rawBody. A parsed body is refused by the verifier.
  const body = request.readableDidRead ? (request.rawBody ?? request.body) : await readBody(request, maxBodyBytes);
  const url = `${request.protocol}://${request.get('host')}${request.originalUrl}`;
  return { body: body as Uint8Array, headers: request.headers, url };
}

/**
 * An Express route, which reads the raw body itself. It answers 204 once the handler's promise resolves, unless the
 * handler has answered. If the handler throws or answers outside 2xx, the retry is handled afresh.
 */
export function expressHandler<Req extends ExpressRequest, Res extends ExpressResponse>(
  options: HandlerOptions,
  handler: (webhook: Webhook, request: Req, response: Res) => unknown,
): (request: Req, response: Res, next: (error: unknown) => void) => Promise<void> {
  const receive = createReceiver(options);
  return async (request, response, next) => {
    try {
      const answer = await receive(fromExpress(request, options), async (webhook) => {
        await handler(webhook, request, response);
        return response.statusCode < 300;
      });
      // The rest of an oversized body is never read, so its connection cannot be used again.
      if (answer?.status === 413) response.set('connection', 'close');
      if (answer) response.status(answer.status).json(answer);
      else if (!response.headersSent) response.status(response.statusCode === 200 ? 204 : response.statusCode).end();
    } catch (error) {
      next(error);
    }
  };
}
