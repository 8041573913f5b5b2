import { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import { authorize } from '@/lib/access/permissions';
import { audit } from '@/lib/audit/audit';
import { config } from '@/lib/config';
import { transaction } from '@/lib/db/client';
import { HookwellError, parse } from '@/lib/errors';
import { queueMail } from '@/lib/mail/queue-mail';
import { sendMailNow } from '@/lib/mail/send-due-mail';
import { email } from '@/lib/operations/fields';
import { getMail } from './get-mail';

const schema = z.object({ to: email });

/** Tries at once, and gives the mail with the outcome. */
export async function sendTestMail(actor: Actor, input: z.input<typeof schema>) {
  authorize(actor, 'manageInstall');
  if (!config().SMTP_URL) throw new HookwellError('unavailable', 'Set SMTP_URL and MAIL_FROM to send mail.');
  const { to } = parse(schema, input);
  const id = await transaction(async () => {
    const id = await queueMail({
      kind: 'test',
      to: [to],
      subject: 'Test mail',
      blocks: [
        `${actor.label} sent this from the console. Alerts, invitations and sign-in links come the same way.`,
        { button: 'Open the outbox', url: '/admin/outbox' },
      ],
    });
    await audit(actor, 'mail.tested', { targetId: id, detail: { to } });
    return id;
  });
  await sendMailNow(id);
  return getMail(actor, id);
}
