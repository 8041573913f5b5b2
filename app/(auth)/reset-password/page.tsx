import { Panel } from '@/app/_components/shell/panel';
import { Submit } from '@/app/_components/ui';
import { href } from '@/app/_lib/url';
import { findToken } from '@/lib/access/sign-in-tokens';
import { reset } from '../actions';
import { TicketForm } from '../forms';
import { type AuthPageProps, NewPasswordField, readQuery, SpentLink } from '../parts';

export const metadata = { title: 'Choose a new password' };

export default async function ResetPasswordPage(props: AuthPageProps) {
  const { token, callbackUrl } = await readQuery(props);
  const link = await findToken(token, 'reset');
  if (!link) {
    return (
      <SpentLink advice="Ask for a new one." label="Get a new link" to={href('/forgot-password', { callbackUrl })} />
    );
  }
  return (
    <Panel title="Choose a new password" description={`For ${link.email}. Your other browsers will be signed out.`}>
      <TicketForm action={reset.bind(null, token, callbackUrl)}>
        <NewPasswordField email={link.email} />
        <Submit size="lg">Save and sign in</Submit>
      </TicketForm>
    </Panel>
  );
}
