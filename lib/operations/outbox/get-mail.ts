import type { Actor } from '@/lib/access/actor';
import { authorize } from '@/lib/access/permissions';
import { db } from '@/lib/db/client';
import { unseal } from '@/lib/encryption';
import { notFound } from '@/lib/errors';
import type { MailBody } from '@/lib/mail/layout';

/** A mail with a link that signs in comes without its body. */
export async function getMail(actor: Actor, id: string) {
  authorize(actor, 'readInstall');
  const found = await db().mail.findUnique({ where: { id } });
  if (!found) throw notFound('Mail');
  const { sealedBody, ...mail } = found;
  return { ...mail, body: mail.confidential ? null : (JSON.parse(unseal(sealedBody)) as MailBody) };
}
