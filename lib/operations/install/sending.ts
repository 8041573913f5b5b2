import ipaddr from 'ipaddr.js';
import { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import { authorize } from '@/lib/access/permissions';
import { reachSubscriber } from '@/lib/access/reach';
import { audit } from '@/lib/audit/audit';
import { changesBetween } from '@/lib/audit/changes';
import { db, transaction } from '@/lib/db/client';
import { sendingResumed } from '@/lib/engine/catch-up';
import { installSettingsChanged } from '@/lib/engine/settings';
import { parse } from '@/lib/errors';

/** Whether all sending is paused, and the addresses that webhooks come from. A subscriber may know both. */
export async function getSending(actor: Actor, subscriberRef?: string) {
  if (subscriberRef === undefined) authorize(actor, 'readAll');
  else await reachSubscriber(actor, 'read', subscriberRef);
  return db().install.findFirstOrThrow({ select: { paused: true, sendingAddresses: true } });
}

export const pauseInput = z.object({ paused: z.boolean() });

/** While sending is paused, events are still accepted, and their deliveries wait without spending attempts. */
export async function setSendingPaused(actor: Actor, input: z.input<typeof pauseInput>) {
  authorize(actor, 'pauseSending');
  const { paused } = parse(pauseInput, input);
  await transaction(async () => {
    await installSettingsChanged();
    const { count: changed } = await db().install.updateMany({ where: { paused: !paused }, data: { paused } });
    if (changed && !paused) await sendingResumed();
    await audit(actor, paused ? 'sending.paused' : 'sending.resumed');
  });
}

const { IPv4, IPv6 } = ipaddr;

const isAddressOrRange = (text: string) =>
  IPv4.isValidFourPartDecimal(text) ||
  IPv4.isValidCIDRFourPartDecimal(text) ||
  IPv6.isValid(text) ||
  IPv6.isValidCIDR(text);

const address = z
  .string()
  .trim()
  .toLowerCase()
  .max(64, 'Enter IP addresses or ranges, such as 203.0.113.7 or 203.0.113.0/28.')
  .refine(isAddressOrRange, {
    error: ({ input }) => `${input} is not an IP address or a range such as 203.0.113.0/28.`,
  });

export const sendingAddressesInput = z.object({
  sendingAddresses: z.array(address).max(100, 'List at most 100 addresses or ranges.'),
});

/** The list is only shown to subscribers, for their firewalls. It does not change where requests come from. */
export async function setSendingAddresses(actor: Actor, input: z.input<typeof sendingAddressesInput>) {
  authorize(actor, 'manageInstall');
  const sendingAddresses = [...new Set(parse(sendingAddressesInput, input).sendingAddresses)];
  await transaction(async () => {
    const before = await db().install.findFirstOrThrow({ select: { sendingAddresses: true } });
    await db().install.updateMany({ data: { sendingAddresses } });
    const changes = changesBetween(before, { sendingAddresses });
    if (changes) await audit(actor, 'sending.addresses_changed', { detail: { changes } });
  });
}
