import { db } from '@/lib/db/client';
import { hashToken, seal } from '@/lib/encryption';
import { newId } from '@/lib/ids';
import { readBranding } from './branding';
import { type Block, layOut } from './layout';

export interface NewMail {
  /** A word for the outbox, such as `alert` or `invitation`. */
  kind: string;
  to: string[];
  subject: string;
  /** The subject, unless given. */
  heading?: string;
  blocks: Block[];
  subscriberId?: string | null;
  /** The token of a link in it that signs in. The outbox then hides the body, and sends it only while the link works. */
  token?: string;
}

/** Puts a mail in the outbox, as part of the surrounding transaction, and gives its id. All text is escaped. */
export async function queueMail({ kind, to, subject, heading = subject, blocks, ...options }: NewMail) {
  const id = newId('mail');
  await db().mail.create({
    data: {
      id,
      kind,
      recipients: [...new Set(to)],
      subject: subject.replace(/\s+/g, ' '),
      sealedBody: seal(JSON.stringify(layOut({ heading, blocks }, await readBranding()))),
      subscriberId: options.subscriberId ?? null,
      confidential: Boolean(options.token),
      linkHash: options.token ? hashToken(options.token) : null,
    },
  });
  return id;
}
