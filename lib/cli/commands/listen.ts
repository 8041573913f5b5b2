import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { isId } from '@/lib/ids';
import { formatPayload, MAX_PAYLOAD_BYTES, payloadText } from '@/lib/payload';
import type { SignatureScheme } from '@/lib/signing/schemes';
import { generateSecret, revealedKey } from '@/lib/signing/secrets';
import { createVerifier } from '@/lib/signing/verify';
import { type Client, connect, Refusal, type ServerOptions, subscriberPath } from '../client';
import { print } from '../output';

interface Options extends ServerOptions {
  port: number;
  secret?: string;
  scheme: SignatureScheme;
  status: number;
}

type Verifier = ReturnType<typeof createVerifier>;

// Form encoding can triple a payload.
const MAX_BODY_BYTES = 4 * MAX_PAYLOAD_BYTES;

/** Prints a request, and gives what to answer. */
async function receive(request: IncomingMessage, verify: Verifier | undefined, status: number) {
  if (Number(request.headers['content-length'] ?? 0) > MAX_BODY_BYTES) return { status: 413 };
  if (request.headers['transfer-encoding']) return { status: 411 };
  const bytes = Buffer.concat(await request.toArray());
  const { headers, method, url: path } = request;
  let error: string | undefined;
  try {
    verify?.({ body: bytes, headers, url: `http://${headers.host}${path}` });
  } catch (refusal) {
    [status, error] = [401, (refusal as Error).message];
  }
  const [id, eventType, body] = [headers['webhook-id'], headers['webhook-event-type'], payloadText(bytes)];
  const at = new Date();
  const verdict = error ? 'NOT VERIFIED' : verify ? 'verified' : 'not checked';
  print(
    { at, id, eventType, verified: verify ? !error : null, error, status, method, path, headers, body },
    `\n${at.toLocaleTimeString('en-GB')}  ${eventType ?? method}  ${id ?? path}  ${verdict}, answered ${status}`,
    error,
    formatPayload(body),
  );
  return { status, error };
}

const ifMissing = (then: () => unknown) => (error: unknown) => {
  if (error instanceof Refusal && error.status === 404) return then();
  throw error;
};

/** Makes `url` an endpoint of the subscriber, and gives a function that deletes it. */
async function register(call: Client, subscriber: string, url: string, signature: object) {
  const path = subscriberPath(subscriber);
  if (!isId('app', subscriber)) {
    const fields = JSON.stringify({ name: subscriber, uid: subscriber });
    await call('GET', path).catch(ifMissing(() => call('POST', '/app', fields)));
  }
  const uid = `hookwell-listen-${new URL(url).port}`;
  const remove = () => call('DELETE', `${path}/endpoint/${uid}`).catch(ifMissing(() => {}));
  // A listener that was killed has left its endpoint behind.
  await remove();
  await call('POST', `${path}/endpoint`, JSON.stringify({ uid, url, description: 'hookwell listen', ...signature }));
  return remove;
}

export async function listen(subscriber: string | undefined, options: Options) {
  const { port, scheme, status } = options;
  const secret = options.secret ?? (subscriber && generateSecret(scheme));
  const key = subscriber ? revealedKey(scheme, secret!) : secret;
  const verify = key === undefined ? undefined : createVerifier({ secret: key, scheme });
  const server = createServer((request, response) =>
    receive(request, verify, status).then(
      (answer) => response.writeHead(answer.status).end(answer.error),
      () => response.destroy(),
    ),
  );
  await once(server.listen(port, '127.0.0.1'), 'listening').catch((cause) => {
    throw new Error(`Cannot listen on port ${port} (${cause.code}). Choose another with --port.`, { cause });
  });
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  const stopped = new Promise((stop) => ['SIGINT', 'SIGTERM'].forEach((signal) => process.on(signal, stop)));

  try {
    const signature = { secret, signatureScheme: scheme };
    const remove = subscriber ? await register(await connect(options), subscriber, url, signature) : undefined;
    print(
      { url, subscriber },
      !verify && 'Signatures are not checked: pass --secret, or a subscriber.',
      `Listening at ${url}${subscriber ? ` as an endpoint of ${subscriber}` : ''}. Stop with Ctrl-C.`,
    );
    await stopped;
    await remove?.();
  } finally {
    server.close().closeAllConnections();
  }
}
