import { Users } from 'lucide-react';
import type { ActionResult } from '@/app/_lib/action-result';
import { capitalise } from '@/app/_lib/format';
import { Badge, EmptyState, LiveRefresh, Menu, MenuItem, MenuSeparator, Table, Td, Th, Time, Tr } from '../ui';
import { type InvitationActions, InvitationRow, type PendingInvitation } from './invitation-row';
import type { Roles } from './roles';

interface PeopleTableProps {
  label: string;
  people: { id: string; email: string; name: string | null; role: string; lastSignInAt: Date | null }[];
  invitations: PendingInvitation[];
  /** The id of whoever is looking. */
  self: string;
  /** Left out for someone who may only read. */
  manage?: InvitationActions & {
    roles: Roles;
    setRole: (id: string, role: string | null) => Promise<ActionResult>;
  };
}

const removing = (email: string) => ({
  children: 'Remove',
  success: `Removed ${email}`,
  confirm: {
    title: `Remove ${email}?`,
    description: 'They lose this role at once, and the invitations that they made with it stop working.',
    label: 'Remove',
    danger: true,
  },
});

const LEAVING = {
  children: 'Leave',
  success: 'You have left',
  confirm: {
    title: 'Leave?',
    description:
      'You lose this role at once, and the invitations that you made with it stop working. To come back, you need a new invitation.',
    label: 'Leave',
    danger: true,
  },
};

/** The members of a subscriber, or the admins, with those who are invited. */
export function PeopleTable({ label, people, invitations, self, manage }: PeopleTableProps) {
  if (!people.length && !invitations.length) {
    return (
      <EmptyState icon={Users} title="Nobody yet">
        People who are invited can sign in with a password or a mailed link.
      </EmptyState>
    );
  }
  return (
    <Table
      label={label}
      head={
        <>
          <Th>Person</Th>
          <Th>Role</Th>
          <Th from="sm">Last sign-in</Th>
          {manage && <Th srOnly>Actions</Th>}
        </>
      }
    >
      {people.map(({ id, email, name, role, lastSignInAt }) => (
        <Tr key={id}>
          <Td fill>
            <div className="font-medium">
              {name ?? email} {id === self && <Badge className="ml-1">You</Badge>}
            </div>
            {name && <div className="text-xs text-muted">{email}</div>}
          </Td>
          <Td>{capitalise(role)}</Td>
          <Td from="sm" className="text-muted">
            {lastSignInAt ? <Time value={lastSignInAt} /> : 'Never'}
          </Td>
          {manage && (
            <Td>
              <Menu label={`Actions for ${email}`}>
                {Object.keys(manage.roles)
                  .filter((other) => other !== role)
                  .map((other) => (
                    <MenuItem key={other} action={manage.setRole.bind(null, id, other)} success="Role changed">
                      Change to {other}
                    </MenuItem>
                  ))}
                <MenuSeparator />
                <MenuItem
                  danger
                  action={manage.setRole.bind(null, id, null)}
                  {...(id === self ? LEAVING : removing(email))}
                />
              </Menu>
            </Td>
          )}
        </Tr>
      ))}
      {invitations.map((invitation) => (
        <InvitationRow key={invitation.id} invitation={invitation} manage={manage} />
      ))}
      {invitations.some(({ mail }) => mail?.state === 'waiting' || mail?.state === 'retrying') && <LiveRefresh />}
    </Table>
  );
}
