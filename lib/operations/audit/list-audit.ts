import { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import { authorize } from '@/lib/access/permissions';
import { db, type Prisma, query, sql } from '@/lib/db/client';
import { parse } from '@/lib/errors';
import { byIdOrUid, idFloor } from '@/lib/ids';
import { reference, time } from '@/lib/operations/fields';
import { page, pageInput, seekBy } from '@/lib/operations/paging';
import { containing } from '@/lib/operations/subscribers/list-subscribers';

export const listAuditInput = pageInput.extend({
  action: reference.optional(),
  /** Part of an admin's or member's address or of an API key's name, or the actor's id. A key's name also finds its creation. */
  actor: reference.optional(),
  /** The id of what was changed, the id or uid of its subscriber, or an API key's name. */
  about: reference.optional(),
  since: time.optional(),
  until: time.optional(),
});

async function aboutKeys(name: Prisma.StringFilter) {
  const keys = await db().apiKey.findMany({ where: { name }, select: { id: true } });
  return keys.length
    ? [{ action: { in: ['apiKey.created', 'apiKey.revoked'] }, targetId: { in: keys.map(({ id }) => id) } }]
    : [];
}

// Version 0.1 wrote the subscriber of `event.published` into the detail.
const publishedTo = (id: string) => ({ action: 'event.published', detail: { path: ['subscriber'], equals: id } });

function withSubscriber(entry: Prisma.AuditEntryModel) {
  if (entry.action !== 'event.published' || entry.subscriberId) return entry;
  const { subscriber = null, ...detail } = entry.detail as { subscriber?: string };
  return { ...entry, subscriberId: subscriber, detail };
}

async function conditions({ action, actor, about, since, until }: z.output<typeof listAuditInput>) {
  const all: Prisma.AuditEntryWhereInput[] = [];
  if (action) all.push({ action });
  if (actor)
    all.push({ OR: [{ actorId: actor }, { actorLabel: containing(actor) }, ...(await aboutKeys(containing(actor)))] });
  if (since) all.push({ id: { gte: idFloor('aud', since) } });
  if (until) all.push({ id: { lt: idFloor('aud', until.getTime() + 1) } });
  if (about) {
    const subscriber = await db().subscriber.findFirst({ where: byIdOrUid('app', about), select: { id: true } });
    const id = subscriber?.id ?? about;
    const others = subscriber ? [] : [{ targetId: about }, ...(await aboutKeys(containing(about)))];
    all.push({ OR: [{ subscriberId: id }, publishedTo(id), ...others] });
  }
  return all;
}

/** Who changed, revealed or resent what, newest first. */
export async function listAudit(actor: Actor, input: z.input<typeof listAuditInput> = {}) {
  authorize(actor, 'readInstall');
  const filter = parse(listAuditInput, input);
  const where: Prisma.AuditEntryWhereInput = { AND: await conditions(filter) };
  const entries = await page(
    filter,
    (entry: Prisma.AuditEntryModel) => entry.id,
    async (seek) => (await db().auditEntry.findMany(seekBy('id', seek, where))).map(withSubscriber),
  );
  const subscribers = await db().subscriber.findMany({
    where: { id: { in: entries.data.flatMap(({ subscriberId }) => subscriberId ?? []) }, deletedAt: null },
    select: { id: true, name: true },
  });
  const names = new Map<string | null, string>(subscribers.map(({ id, name }) => [id, name]));
  return {
    ...entries,
    data: entries.data.map((entry) => ({ ...entry, subscriberName: names.get(entry.subscriberId) })),
  };
}

/** The actions that the log holds, found by hopping along their index. */
export async function listAuditActions(actor: Actor) {
  authorize(actor, 'readInstall');
  const rows = await query<{ action: string }>(sql`
    with recursive actions as (
      select min(action) as action from hookwell.audit_entry
      union all
      select (select min(action) from hookwell.audit_entry where action > actions.action)
      from actions where action is not null
    )
    select action from actions where action is not null`);
  return rows.map(({ action }) => action);
}
