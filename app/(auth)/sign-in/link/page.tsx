import { Panel } from '@/app/_components/shell/panel';
import { Notice, Submit } from '@/app/_components/ui';
import { href } from '@/app/_lib/url';
import { findAccount } from '@/lib/access/accounts';
import { findToken } from '@/lib/access/sign-in-tokens';
import { SignInForm } from '../../forms';
import { type AuthPageProps, readQuery, SpentLink } from '../../parts';

export const metadata = { title: 'Sign in' };

/** It takes a press of the button to use the link up, since mail scanners open every link. */
export default async function MailedLinkPage(props: AuthPageProps) {
  const { token, callbackUrl } = await readQuery(props);
  const link = await findToken(token, 'sign-in');
  const account = link && (await findAccount(link.email!));
  if (!account) {
    return (
      <SpentLink advice="Ask for a new one." label="Get a new link" to={href('/sign-in/email', { callbackUrl })} />
    );
  }
  return (
    <Panel title="Sign in" description={`Continue as ${account.email}.`}>
      {!account.emailVerifiedAt && (
        <Notice>
          This confirms your address. The password set before that will stop working; you can choose a new one in your
          account menu.
        </Notice>
      )}
      <SignInForm provider="link" to={callbackUrl}>
        <input type="hidden" name="token" value={token} />
        <Submit size="lg">Continue</Submit>
      </SignInForm>
    </Panel>
  );
}
