import { Panel } from '@/app/_components/shell/panel';
import { Submit } from '@/app/_components/ui';
import { canSetUp } from '@/lib/operations/admins/set-up-first-admin';
import { setUp } from '../actions';
import { TicketForm } from '../forms';
import { type AuthPageProps, EmailField, NameField, NewPasswordField, readQuery, SpentLink } from '../parts';

export const metadata = { title: 'Create the first admin' };

export default async function SetUpPage(props: AuthPageProps) {
  const { token } = await readQuery(props);
  if (!(await canSetUp(token))) {
    return <SpentLink advice="Until there is an admin, each start prints a new one." label="Sign in" to="/sign-in" />;
  }
  return (
    <Panel title="Create the first admin" description="This account can do everything, and can invite the others.">
      <TicketForm action={setUp.bind(null, token)}>
        <EmailField />
        <NameField />
        <NewPasswordField label="Password" />
        <Submit size="lg">Create admin</Submit>
      </TicketForm>
    </Panel>
  );
}
