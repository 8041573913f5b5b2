import { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import { authorize } from '@/lib/access/permissions';
import { db, defined, type Mail, MailStatus } from '@/lib/db/client';
import { parse } from '@/lib/errors';
import { page, pageInput, seekBy } from '@/lib/operations/paging';

const schema = pageInput.extend({ status: z.enum(MailStatus).optional().catch(undefined) });

export async function listMail(actor: Actor, input: { status?: string; iterator?: string } = {}) {
  authorize(actor, 'readInstall');
  const { status, ...paging } = parse(schema, input);
  return page<Omit<Mail, 'sealedBody'>>(
    paging,
    (mail) => mail.id,
    (seek) => db().mail.findMany({ ...seekBy('id', seek, defined({ status })), omit: { sealedBody: true } }),
  );
}
