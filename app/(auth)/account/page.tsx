import { Panel } from '@/app/_components/shell/panel';
import { Field, Input, Link, Notice, Submit } from '@/app/_components/ui';
import { orNotFound, signedInActor } from '@/app/_lib/actor';
import { hasPassword } from '@/lib/operations/sign-in/change-password';
import { change } from '../actions';
import { TicketForm } from '../forms';
import { type AuthPageProps, NewPasswordField } from '../parts';

export const metadata = { title: 'Change password' };

export default async function AccountPage({ searchParams }: AuthPageProps) {
  const actor = await signedInActor();
  return (
    <Panel
      title="Change password"
      description={`For ${actor.label}. Your other browsers will be signed out.`}
      footer={
        <Link className="link" href="/">
          Back to {actor.kind === 'admin' ? 'the console' : 'the portal'}
        </Link>
      }
    >
      {(await searchParams).changed && <Notice tone="ok">Your password has been changed.</Notice>}
      <TicketForm action={change}>
        {(await orNotFound(hasPassword(actor))) && (
          <Field name="current" label="Present password">
            <Input type="password" autoComplete="current-password" required />
          </Field>
        )}
        <NewPasswordField email={actor.label} />
        <Submit size="lg">Change password</Submit>
      </TicketForm>
    </Panel>
  );
}
