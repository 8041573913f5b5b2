import { Send } from 'lucide-react';
import type { ActionResult } from '@/app/_lib/action-result';
import { capitalise } from '@/app/_lib/format';
import { config } from '@/lib/config';
import { ActionButton, Menu, MenuItem, Status, Td, Time, Tr } from '../ui';
import { CopyLinkDialog } from './copy-link-dialog';
import { type InvitationMail, MAIL_WORDS } from './invitation-mail';

export interface PendingInvitation {
  id: string;
  email: string;
  role: string;
  expiresAt: Date;
  mail?: InvitationMail;
}

export interface InvitationActions {
  resend: (id: string) => Promise<ActionResult>;
  copyLink: (id: string) => Promise<ActionResult<string>>;
  revoke: (id: string) => Promise<ActionResult>;
}

export function InvitationRow({ invitation, manage }: { invitation: PendingInvitation; manage?: InvitationActions }) {
  const { id, email, role, expiresAt, mail } = invitation;
  return (
    <Tr>
      <Td fill>
        <div>{email}</div>
        <div className="text-xs text-muted">
          Invited, expires <Time value={expiresAt} />
        </div>
        {mail && (
          <div className="mt-1.5 text-xs whitespace-normal! text-muted">
            <Status tone={MAIL_WORDS[mail.state].tone} className="mr-1.5">
              {MAIL_WORDS[mail.state].label}
            </Status>
            <span className="align-middle wrap-anywhere">{mail.answer}</span>
          </div>
        )}
        {manage && (
          <div className="-mx-1 mt-1 flex flex-wrap gap-1.5 p-1">
            {config().SMTP_URL && (
              <ActionButton size="sm" action={manage.resend.bind(null, id)}>
                <Send />
                Resend
              </ActionButton>
            )}
            <CopyLinkDialog email={email} action={manage.copyLink.bind(null, id)} />
          </div>
        )}
      </Td>
      <Td>{capitalise(role)}</Td>
      <Td from="sm" className="text-muted">
        Not joined yet
      </Td>
      {manage && (
        <Td>
          <Menu label={`Actions for ${email}`}>
            <MenuItem danger action={manage.revoke.bind(null, id)} success="Invitation revoked">
              Revoke invitation
            </MenuItem>
          </Menu>
        </Td>
      )}
    </Tr>
  );
}
