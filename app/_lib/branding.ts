import { cache } from 'react';
import { DEFAULT_BRANDING, readBranding } from '@/lib/mail/branding';

/** The root layout needs this, and must render even when the database is away, to show the error page. */
export const currentBranding = cache(() => readBranding().catch(() => DEFAULT_BRANDING));
