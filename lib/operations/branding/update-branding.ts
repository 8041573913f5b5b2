import { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import { authorize } from '@/lib/access/permissions';
import { audit } from '@/lib/audit/audit';
import { changesBetween } from '@/lib/audit/changes';
import { db, transaction } from '@/lib/db/client';
import { invalid, parse } from '@/lib/errors';
import { readBranding } from '@/lib/mail/branding';
import { email, requiredText } from '@/lib/operations/fields';
import { identifyPicture } from './pictures';

export const MAX_LOGO_BYTES = 256 * 1024;

const schema = z.object({
  name: requiredText(60),
  accent: z
    .string()
    .trim()
    .toLowerCase()
    .regex(/^#?([\da-f]{3}){1,2}$/, 'Enter a colour such as #5350e0.')
    .transform((colour) => colour.replace('#', ''))
    .transform((digits) => `#${digits.length === 3 ? digits.replace(/./g, '$&$&') : digits}`),
  replyTo: email.nullable(),
  /** Null removes the logo; leaving it out keeps it. */
  logo: z
    .instanceof(Uint8Array)
    .refine((bytes) => bytes.length <= MAX_LOGO_BYTES, `Use a picture of at most ${MAX_LOGO_BYTES / 1024} KB.`)
    .nullish(),
});

function logoColumns(logo: Uint8Array | null) {
  if (!logo) return { logo, logoType: null };
  const picture = identifyPicture(logo);
  if (!picture) throw invalid('logo', 'Use a PNG, JPEG, WebP or SVG picture.');
  if (!picture.whole) throw invalid('logo', `This ${picture.name} file is damaged or incomplete. Export it again.`);
  return { logo: new Uint8Array(logo), logoType: picture.type };
}

/** What the audit log compares. A logo is known by the hash in its address. */
async function currentSettings() {
  const { name, accent, replyTo, logoUrl } = await readBranding();
  return { name, accent, replyTo, logo: logoUrl && `picture ${logoUrl.split('=')[1]}` };
}

export async function updateBranding(actor: Actor, input: z.input<typeof schema>) {
  authorize(actor, 'manageInstall');
  const { name, accent, replyTo, logo } = parse(schema, input);
  const data = { publisherName: name, accentColor: accent, replyTo, ...(logo !== undefined && logoColumns(logo)) };
  await transaction(async () => {
    const before = await currentSettings();
    await db().install.updateMany({ data });
    const changes = changesBetween(before, await currentSettings());
    if (changes) await audit(actor, 'branding.updated', { detail: { changes } });
  });
}
