import type { Actor } from '@/lib/access/actor';
import { authorize } from '@/lib/access/permissions';
import { query, sql, transaction } from '@/lib/db/client';
import { readBranding } from '@/lib/mail/branding';
import { updateBranding } from '../branding/update-branding';
import { type Edit, mergeEdit, stampsOf } from '../edit';
import { getSending, setSendingAddresses } from './sending';

// These save what was changed in the forms of the install's own settings.

function underLock(actor: Actor, work: () => Promise<void>) {
  authorize(actor, 'manageInstall');
  return transaction(async () => {
    await query(sql`select 1 as locked from hookwell.install for no key update`);
    await work();
  });
}

export function editSendingAddresses(actor: Actor, edit: Edit<{ sendingAddresses: string[] }>) {
  return underLock(actor, async () => {
    const { sendingAddresses } = mergeEdit(edit, await getSending(actor));
    if (sendingAddresses) await setSendingAddresses(actor, { sendingAddresses });
  });
}

type Branding = Awaited<ReturnType<typeof readBranding>>;

/** The logo's address holds a digest of it. */
const logoStamp = ({ logoUrl }: Branding) => ({ logo: logoUrl ?? '' });

export const brandingStamps = (branding: Branding) => stampsOf({ ...branding }, logoStamp(branding));

export function editBranding(actor: Actor, edit: Edit<Parameters<typeof updateBranding>[1]>) {
  return underLock(actor, async () => {
    const stored = await readBranding();
    const { name, accent, replyTo, logoUrl } = stored;
    const input = mergeEdit(edit, { name, accent, replyTo, logo: logoUrl ?? undefined }, logoStamp(stored));
    await updateBranding(actor, { name, accent, replyTo, ...input });
  });
}
