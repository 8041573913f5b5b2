import { SYSTEM } from '@/lib/access/actor';
import { audit } from '@/lib/audit/audit';
import { db, defined, type Prisma, transaction } from '@/lib/db/client';
import { settingsChanged } from './settings';
import { skipWaiting } from './skip';
import type { ResultRow } from './sql/record-results';

/** The first page of waiting deliveries is skipped here; a job does the rest. */
export async function disableEndpoint(id: string) {
  const data = { disabledReason: 'manual', disabledAt: new Date(), backlogDeadline: null } as const;
  await db().endpoint.updateMany({ where: { id, disabledReason: null }, data });
  await skipWaiting(id);
}

/** What waited while it was disabled is skipped first, so that the outcome does not depend on the worker's pace. */
export async function enableEndpoint(id: string) {
  while (await skipWaiting(id));
  await db().endpoint.updateMany({
    where: { id, disabledReason: { not: null } },
    data: { disabledReason: null, disabledAt: null, failingSince: null, lastCause: null, backlogDeadline: null },
  });
}

interface Disabling {
  id: string;
  subscriberId: string;
  /** What must still hold once the subscriber is locked. */
  where: Prisma.EndpointWhereInput;
  data: { disabledReason: 'gone' | 'failing'; backlogDeadline?: null };
  /** For the audit log. */
  reason: string;
  attempt?: { eventId: string; cause: string | null };
}

function disableAndTell({ id, subscriberId, where, data, reason, attempt }: Disabling) {
  return transaction(async () => {
    await settingsChanged(subscriberId);
    const { count } = await db().endpoint.updateMany({
      where: { ...where, id, disabledReason: null, deletedAt: null },
      data: { ...data, disabledAt: new Date(), warnedAt: new Date() },
    });
    if (count === 0) return;
    await db().notice.create({ data: { kind: 'disabled', subscriberId, endpointId: id, ...attempt } });
    await audit(SYSTEM, 'endpoint.disabled', { subscriberId, targetId: id, detail: { reason } });
    await skipWaiting(id);
  });
}

/** After the failed attempt `row`: for a 410 from `goneUrl` if that is still the URL, or else for unbroken failure. */
export function disableAutomatically(row: ResultRow, goneUrl?: string) {
  const { subscriber: subscriberId, endpoint: id, event: eventId, cause = null } = row;
  const reason = goneUrl ? 'gone' : 'failing';
  const data = { disabledReason: reason, backlogDeadline: null } as const;
  const where = defined({ url: goneUrl });
  return disableAndTell({ id, subscriberId, where, data, reason, attempt: { eventId, cause } });
}

/** It counts as `failing`, a reason that API clients know. The deadline that stays set tells the two apart. */
export function disableForBacklog({ id, subscriberId }: { id: string; subscriberId: string }) {
  const where = { backlogDeadline: { not: null } };
  return disableAndTell({ id, subscriberId, where, data: { disabledReason: 'failing' }, reason: 'backlog' });
}
