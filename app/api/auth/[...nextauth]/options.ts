import type { AuthOptions } from 'next-auth';
import Credentials from 'next-auth/providers/credentials';
import { headers } from 'next/headers';
import { refusalOf } from '@/app/_lib/act';
import { authSecret, sessionCookie } from '@/app/_lib/cookies';
import { clientIp } from '@/lib/access/client-ip';
import { endSession, SESSION_MS } from '@/lib/access/sessions';
import { isHookwellError } from '@/lib/errors';
import { log } from '@/lib/log';
import { signInWithLink } from '@/lib/operations/sign-in/sign-in-with-link';
import { signInWithPassword } from '@/lib/operations/sign-in/sign-in-with-password';
import { signInWithProvider } from '@/lib/operations/sign-in/sign-in-with-provider';
import { oidc } from './oidc';

// next-auth's "user" is here only the token of a stored session, which it keeps in the cookie as `sub`.

function credentials(id: string, signIn: (fields: Record<string, string>) => Promise<string>) {
  return Credentials({
    id,
    credentials: {},
    async authorize(fields = {}) {
      try {
        return { id: await signIn(fields) };
      } catch (error) {
        // The browser gets this message.
        const refusal = refusalOf(error);
        throw new Error(Object.values(refusal.fields)[0] ?? refusal.error, { cause: error });
      }
    },
  });
}

export const authOptions = (): AuthOptions => ({
  secret: authSecret(),
  session: { strategy: 'jwt', maxAge: SESSION_MS / 1000 },
  cookies: { sessionToken: sessionCookie() },
  pages: { signIn: '/sign-in', error: '/sign-in' },
  providers: [
    credentials('password', async (fields) => signInWithPassword(fields, clientIp(await headers()))),
    credentials('link', ({ token }) => signInWithLink(String(token))),
    ...oidc(),
  ],
  callbacks: {
    async signIn({ user, account, profile }) {
      if (account?.provider !== 'oidc') return true;
      try {
        user.id = await signInWithProvider(profile);
        return true;
      } catch (err) {
        log().warn({ err }, 'A sign-in through the identity provider was refused');
        return `/sign-in?error=${isHookwellError(err) ? err.code : 'failed'}`;
      }
    },
  },
  events: { signOut: ({ token }) => endSession(token.sub!) },
  logger: {
    error: (code, cause) => log().warn({ err: cause instanceof Error ? cause : cause.error }, `next-auth: ${code}`),
    warn: (code) => log().warn(`next-auth: ${code}`),
  },
});
