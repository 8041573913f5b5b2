import { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import { reachSubscriber } from '@/lib/access/reach';
import { Field } from '@/lib/engine/payload-field';
import { compileFilter } from '@/lib/engine/payload-filter';
import { inSlices } from '@/lib/engine/slices';
import { parse } from '@/lib/errors';
import { readPayload } from '@/lib/payload';
import { payloadFilter } from './fields';

export const tryPayloadFilterInput = z.strictObject({
  payloadFilter,
  payload: z.string().trim().min(1, 'Paste a payload to try the filter on.'),
});

/** Whether a filter, saved or not, would let a payload through. */
export async function tryPayloadFilter(actor: Actor, subscriber: string, input: z.input<typeof tryPayloadFilterInput>) {
  await reachSubscriber(actor, 'manageEndpoints', subscriber);
  const { payloadFilter, payload } = parse(tryPayloadFilterInput, input);
  const { value } = readPayload(payload);
  return { matches: !payloadFilter || (await inSlices(subscriber, compileFilter(payloadFilter)(new Field(value)))) };
}
