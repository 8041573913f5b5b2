import { Panel } from '@/app/_components/shell/panel';
import { ButtonLink, Notice, Submit } from '@/app/_components/ui';
import { currentActor } from '@/app/_lib/actor';
import { href } from '@/app/_lib/url';
import { config } from '@/lib/config';
import { readInvitation } from '@/lib/operations/members/accept-invitation';
import { accept } from '../actions';
import { SingleSignOnButton, TicketForm } from '../forms';
import { type AuthPageProps, NameField, NewPasswordField, readQuery, SpentLink } from '../parts';

export const metadata = { title: 'Invitation' };

export default async function InvitationPage(props: AuthPageProps) {
  const { token } = await readQuery(props);
  const actor = await currentActor();
  const invitation = await readInvitation(actor, token);
  if (!invitation) {
    const label = actor ? 'Continue' : 'Sign in';
    return <SpentLink advice="If you have not joined yet, ask to be invited again." label={label} to="/" />;
  }
  const { email, invitedBy, subscriberName, role, step } = invitation;
  return (
    <Panel
      title={`Join ${subscriberName ?? 'the console'}`}
      description={`${invitedBy} has invited ${email}, with the ${role} role.`}
    >
      {actor && actor.label !== email && (
        <Notice tone="warn">
          <span className="wrap-anywhere">
            You are signed in as {actor.label}. Going on switches this browser to {email}.
          </span>
        </Notice>
      )}
      {step === 'signIn' ? (
        <ButtonLink
          variant="primary"
          size="lg"
          href={href('/sign-in', { callbackUrl: href('/invitation', { token }), email, notice: 'invited' })}
        >
          Sign in to accept
        </ButtonLink>
      ) : (
        <TicketForm action={accept.bind(null, token)}>
          {step === 'changePassword' && (
            <Notice>
              This account was opened from a link that someone else had too. Choose a new password, so that only you
              know it.
            </Notice>
          )}
          {step === 'choosePassword' && <NameField />}
          {step !== 'confirm' && <NewPasswordField email={email} />}
          <Submit size="lg">Accept invitation</Submit>
        </TicketForm>
      )}
      {!subscriberName && config().OIDC_ISSUER && <SingleSignOnButton to="/admin" />}
    </Panel>
  );
}
