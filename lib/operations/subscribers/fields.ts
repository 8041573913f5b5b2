import { z } from 'zod';
import { defined, type Subscriber } from '@/lib/db/client';
import { conflict } from '@/lib/errors';
import { email, metadata, requiredText, throttleRate, uid } from '../fields';

export const subscriberInput = z.strictObject({
  name: requiredText(256),
  uid: uid('app').nullish().describe('Your own id for this subscriber. It works in a path wherever the id does.'),
  metadata: metadata.optional(),
  alertEmails: z
    .array(email)
    .max(20, 'Use at most 20 addresses.')
    .optional()
    .describe('Who is mailed about failing endpoints, besides the owners.'),
  paused: z.boolean().optional().describe('Holds its deliveries without spending attempts.'),
  throttleRate: throttleRate.nullish().describe('The most requests a second, over all its endpoints.'),
  rateLimit: throttleRate.nullish().meta({ deprecated: true, description: 'The older name of throttleRate.' }),
});

export type SubscriberInput = z.input<typeof subscriberInput>;

export function columnsOf({ rateLimit, ...fields }: Partial<z.output<typeof subscriberInput>>) {
  return defined({
    ...fields,
    throttleRate: fields.throttleRate === undefined ? rateLimit : fields.throttleRate,
    alertEmails: fields.alertEmails && [...new Set(fields.alertEmails)],
  });
}

/** What an edit can change. */
export function settingsOf({ name, uid, metadata, alertEmails, paused, throttleRate }: Subscriber) {
  return { name, uid, metadata, alertEmails, paused, throttleRate };
}

export const uidTaken = () => conflict('uid', 'Another subscriber has this uid.');
