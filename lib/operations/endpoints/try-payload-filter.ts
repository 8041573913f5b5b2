import { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import { reachSubscriber } from '@/lib/access/reach';
import { compileFilter } from '@/lib/engine/payload-filter';
import { invalid, parse } from '@/lib/errors';
import { payloadFilter } from './fields';

export const tryPayloadFilterInput = z.strictObject({
  payloadFilter,
  payload: z
    .string()
    .trim()
    .min(1, 'Paste a payload to try the filter on.')
    .max(1024 * 1024, 'A payload can be at most 1 MiB.'),
});

function readJson(payload: string): unknown {
  try {
    return JSON.parse(payload);
  } catch (error) {
    throw invalid('payload', `This is not JSON: ${(error as Error).message}`);
  }
}

/** Whether a filter, saved or not, would let a payload through. */
export async function tryPayloadFilter(actor: Actor, subscriber: string, input: z.input<typeof tryPayloadFilterInput>) {
  await reachSubscriber(actor, 'manageEndpoints', subscriber);
  const { payloadFilter, payload } = parse(tryPayloadFilterInput, input);
  const parsed = readJson(payload);
  return { matches: !payloadFilter || compileFilter(payloadFilter)(parsed) };
}
