import type { Actor } from '@/lib/access/actor';
import { db, defined, type Prisma } from '@/lib/db/client';
import { newId } from '@/lib/ids';

interface Subject {
  subscriberId?: string | null;
  targetId?: string;
  /** Never a secret, a header's value or a payload. */
  detail?: Prisma.InputJsonObject;
}

/** Call it inside the `transaction()` that makes the change. An action reads like `endpoint.created`. */
export async function audit(actor: Actor, action: `${string}.${string}`, subject: Subject = {}) {
  await db().auditEntry.create({
    data: {
      id: newId('aud'),
      actorKind: actor.kind,
      actorId: actor.id,
      actorLabel: actor.label,
      action,
      ...defined({ ...subject, detail: subject.detail && defined(subject.detail) }),
    },
  });
}
