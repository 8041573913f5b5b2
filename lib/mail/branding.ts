import { query, sql } from '@/lib/db/client';

/** How the publisher appears in the portal and in mails. */
export interface Branding {
  name: string;
  /** #rrggbb */
  accent: string;
  replyTo: string | null;
  /** A path that changes with the picture, so that it can be cached for good. */
  logoUrl: string | null;
  logoType: string | null;
}

export const DEFAULT_BRANDING: Branding = {
  name: 'Hookwell',
  accent: '#5350e0',
  replyTo: null,
  logoUrl: null,
  logoType: null,
};

export async function readBranding() {
  const [branding] = await query<Branding>(sql`
    select coalesce(publisher_name, ${DEFAULT_BRANDING.name}) as name,
      coalesce(accent_color, ${DEFAULT_BRANDING.accent}) as accent, reply_to as "replyTo", logo_type as "logoType",
      '/api/logo?v=' || left(encode(sha256(logo), 'hex'), 12) as "logoUrl"
    from hookwell.install`);
  return branding!;
}
