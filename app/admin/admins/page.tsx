import { InviteDialog } from '@/app/_components/people/invite-dialog';
import { PeopleTable } from '@/app/_components/people/people-table';
import { ADMIN_ROLES } from '@/app/_components/people/roles';
import { Card, PageHeader } from '@/app/_components/ui';
import { adminPage } from '@/app/_lib/actor';
import { listAdmins } from '@/lib/operations/admins/list-admins';
import { copyLink, invite, resend, revoke, setRole } from './actions';

export const metadata = { title: 'Admins' };

export default async function AdminsPage() {
  const { actor, can } = await adminPage();
  const admins = await listAdmins(actor);
  const manage = can('manageInstall') ? { roles: ADMIN_ROLES, setRole, resend, copyLink, revoke } : undefined;
  return (
    <>
      <PageHeader
        title="Admins"
        description="Your staff, who can open this console and every subscriber’s portal."
        actions={
          manage && (
            <InviteDialog title="Invite admin" roles={ADMIN_ROLES} invitations={admins.invitations} action={invite} />
          )
        }
      />
      <Card flush>
        <PeopleTable label="Admins" {...admins} self={actor.id} manage={manage} />
      </Card>
    </>
  );
}
