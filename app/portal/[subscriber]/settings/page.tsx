import { InviteDialog } from '@/app/_components/people/invite-dialog';
import { PeopleTable } from '@/app/_components/people/people-table';
import { MEMBER_ROLES } from '@/app/_components/people/roles';
import { Card, Draft, Field, Form, FormActions, Notice, PageHeader, Submit, Textarea } from '@/app/_components/ui';
import { portalPage } from '@/app/_lib/actor';
import { config } from '@/lib/config';
import { listMembers } from '@/lib/operations/members/list-members';
import { subscriberStamps } from '@/lib/operations/subscribers/edit-subscriber';
import { copyLink, invite, resend, revoke, saveAlertEmails, setRole } from './actions';

export const metadata = { title: 'Settings' };

export default async function SettingsPage({ params }: { params: Promise<{ subscriber: string }> }) {
  const { actor, subscriber, can } = await portalPage((await params).subscriber);
  const { id } = subscriber;
  const members = can('readMembers') && (await listMembers(actor, id));
  const manage = can('manageMembers')
    ? {
        roles: MEMBER_ROLES,
        setRole: setRole.bind(null, id),
        resend: resend.bind(null, id),
        copyLink: copyLink.bind(null, id),
        revoke: revoke.bind(null, id),
      }
    : undefined;
  return (
    <>
      <PageHeader
        title="Settings"
        description={`Who can open the webhooks of ${subscriber.name}, and who hears when they fail.`}
      />
      {members && (
        <Card
          flush
          className="max-w-4xl"
          title="Members"
          description="They sign in with their own account."
          actions={
            manage && (
              <InviteDialog
                title="Invite member"
                roles={MEMBER_ROLES}
                invitations={members.invitations}
                action={invite.bind(null, id)}
              />
            )
          }
        >
          <PeopleTable label="Members" {...members} self={actor.id} manage={manage} />
        </Card>
      )}
      <Card
        className="max-w-4xl"
        title="Alerts"
        description="We send a mail when an endpoint keeps failing, runs out of retries, is disabled or recovers."
      >
        <Form action={saveAlertEmails.bind(null, id)} success="Alert addresses saved">
          {!config().SMTP_URL && <Notice>This server does not send mail at present. Failures still show here.</Notice>}
          <Draft stamps={subscriberStamps(subscriber)}>
            <Field name="alertEmails" label="Alert addresses" hint="One on each line. Owners get every alert too.">
              <Textarea
                rows={3}
                placeholder="oncall@example.com"
                defaultValue={subscriber.alertEmails.join('\n')}
                disabled={!can('manageAlerts')}
              />
            </Field>
          </Draft>
          {can('manageAlerts') && (
            <FormActions>
              <Submit>Save</Submit>
            </FormActions>
          )}
        </Form>
      </Card>
    </>
  );
}
