import '@fontsource-variable/inter/index.css';
import '@fontsource-variable/jetbrains-mono/index.css';
import './globals.css';
import type { Metadata } from 'next';
import { cookies } from 'next/headers';
import type { ReactNode } from 'react';
import { Toasts } from './_components/shell/toasts';
import { accentVariables } from './_lib/accent';
import { currentBranding } from './_lib/branding';

// Each response has its own nonce, and the build has no database.
export const dynamic = 'force-dynamic';

export async function generateMetadata(): Promise<Metadata> {
  const { name, logoUrl } = await currentBranding();
  return {
    title: { default: name, template: `%s · ${name}` },
    robots: { index: false },
    ...(logoUrl && { icons: logoUrl }),
  };
}

export default async function RootLayout({ children }: { children: ReactNode }) {
  const theme = (await cookies()).get('hookwell.theme')?.value;
  const { accent } = await currentBranding();
  return (
    <html lang="en" data-theme={theme} style={accentVariables(accent)}>
      <body>
        {children}
        <Toasts />
      </body>
    </html>
  );
}
