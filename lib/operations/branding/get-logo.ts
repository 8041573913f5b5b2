import { db } from '@/lib/db/client';

/** Takes no actor: the sign-in page and mails show the logo. */
export async function getLogo() {
  const { logo, logoType } = await db().install.findFirstOrThrow({ select: { logo: true, logoType: true } });
  return logo && logoType ? { bytes: logo, type: logoType } : null;
}
