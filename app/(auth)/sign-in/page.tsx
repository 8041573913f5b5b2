import { Panel } from '@/app/_components/shell/panel';
import { ButtonLink, Field, Input, Link, Notice, Submit } from '@/app/_components/ui';
import { currentBranding } from '@/app/_lib/branding';
import { href, param } from '@/app/_lib/url';
import { config } from '@/lib/config';
import { hasAdmin } from '@/lib/operations/admins/admin-role';
import { SignInForm, SingleSignOnButton } from '../forms';
import { type AuthPageProps, EmailField, readQuery } from '../parts';

export const metadata = { title: 'Sign in' };

// Anyone can write a link's query, so it only picks among these.
const PROBLEMS = new Map([
  ['forbidden', 'Single sign-on is for admins, and that account is not one. Ask an admin to invite you.'],
  [
    'unauthorized',
    'The identity provider gave no verified email address for that account. With Entra ID, the app needs the optional claims email and xms_edov.',
  ],
]);

const NOTICES = new Map([
  ['invited', 'Sign in with the address that was invited. You can then accept.'],
  ['joined', 'You have accepted the invitation. Sign in with the address that was invited to go on.'],
  ['left', 'You have left. Your account had no other access, so it is closed.'],
  ['link-ended', 'The portal link that you opened has ended. Sign in, or get a new link where you got that one.'],
]);

export default async function SignInPage(props: AuthPageProps) {
  const { query, callbackUrl } = await readQuery(props);
  const error = param(query.error);
  const notice = NOTICES.get(param(query.notice) ?? '');
  const email = param(query.email);
  const { SMTP_URL, OIDC_ISSUER } = config();
  return (
    <Panel
      title="Sign in"
      description="Manage your webhooks and see every delivery."
      footer={
        <>
          {' '}
          <Link className="link" href={href('/forgot-password', { callbackUrl })}>
            Forgot your password?
          </Link>
          {callbackUrl.startsWith('/portal/') && (
            <p className="mt-3">
              No account? Open your webhook settings in {(await currentBranding()).name}, or ask an owner to invite you.
            </p>
          )}
        </>
      }
    >
      {error && <Notice tone="danger">{PROBLEMS.get(error) ?? 'Signing in failed. The server’s log says why.'}</Notice>}
      {notice && <Notice>{notice}</Notice>}
      {!(await hasAdmin()) && (
        <Notice title="There is no admin yet">Open the set-up link that the server printed when it started.</Notice>
      )}
      <SignInForm provider="password" to={callbackUrl}>
        <EmailField email={email} />
        <Field name="password" label="Password">
          <Input type="password" autoComplete="current-password" autoFocus={Boolean(email)} required />
        </Field>
        <Submit size="lg">Sign in</Submit>
      </SignInForm>
      {(SMTP_URL || OIDC_ISSUER) && (
        <div className="flex flex-col gap-2 border-t pt-5">
          {SMTP_URL && (
            <ButtonLink size="lg" href={href('/sign-in/email', { callbackUrl })}>
              Email me a link
            </ButtonLink>
          )}
          {OIDC_ISSUER && <SingleSignOnButton to={callbackUrl} />}
        </div>
      )}
    </Panel>
  );
}
