import { MAX_PAYLOAD_BYTES, readPayload } from '@/lib/payload';
import { readUtf8 } from '@/lib/utf8';
import { connect, type ServerOptions, subscriberPath } from '../client';
import { inputName, openInput } from '../json-lines';
import { count, print } from '../output';

interface Options extends ServerOptions {
  eventId?: string;
  channel?: string[];
  tag?: string[];
  deliverAt?: string;
}

async function payloadOf(argument: string) {
  if (argument !== '-' && !argument.startsWith('@')) return argument;
  const file = argument.replace(/^@/, '');
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of (await openInput(file)).stream) {
    if ((size += chunk.length) > 2 * MAX_PAYLOAD_BYTES) throw new Error('The payload is larger than 1 MiB.');
    chunks.push(chunk);
  }
  return readUtf8(Buffer.concat(chunks), inputName(file));
}

export async function publish(subscriber: string, eventType: string, argument: string, options: Options) {
  const { eventId, channel: channels, tag: tags, deliverAt } = options;
  const payload = (await payloadOf(argument)).trim();
  // It goes into the body as text, so it must be one whole value.
  readPayload(payload);
  const fields = JSON.stringify({ eventType, eventId, channels, tags, deliverAt });
  const call = await connect(options);
  const { payload: _left, ...event } = await call<{ id: string; endpointCount: number; payload: unknown }>(
    'POST',
    `${subscriberPath(subscriber)}/msg?with_content=false`,
    `${fields.slice(0, -1)},"payload":${payload}}`,
  );
  print(event, `Published ${event.id} to ${count(event.endpointCount, 'endpoint')}.`);
}
