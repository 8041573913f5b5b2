import { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import { authorize } from '@/lib/access/permissions';
import { audit } from '@/lib/audit/audit';
import { db, transaction } from '@/lib/db/client';
import { invalid, parse } from '@/lib/errors';
import { email, requiredText } from '@/lib/operations/fields';

export const MAX_LOGO_BYTES = 256 * 1024;

/** By content, since a file's name and declared type often disagree with it. */
const LOGO_TYPES = {
  'image/png': /^\x89PNG/,
  'image/jpeg': /^\xff\xd8\xff/,
  'image/webp': /^RIFF.{4}WEBP/s,
  'image/svg+xml': /<svg[\s>]/,
};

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
  const content = Buffer.from(logo).toString('latin1');
  const [logoType] = Object.entries(LOGO_TYPES).find(([, signature]) => signature.test(content)) ?? [];
  if (!logoType) throw invalid('logo', 'Use a PNG, JPEG, WebP or SVG picture.');
  return { logo: new Uint8Array(logo), logoType };
}

export async function updateBranding(actor: Actor, input: z.input<typeof schema>) {
  authorize(actor, 'manageInstall');
  const { name, accent, replyTo, logo } = parse(schema, input);
  const data = { publisherName: name, accentColor: accent, replyTo, ...(logo !== undefined && logoColumns(logo)) };
  await transaction(async () => {
    await db().install.updateMany({ data });
    await audit(actor, 'branding.updated', { detail: { name, accent, replyTo } });
  });
}
