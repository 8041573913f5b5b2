'use client';

import { UserPlus } from 'lucide-react';
import { useState } from 'react';
import type { ActionResult } from '@/app/_lib/action-result';
import { capitalise } from '@/app/_lib/format';
import { Checkbox, Dialog, Field, Form, FormActions, Input, Notice, Submit } from '../ui';
import { InvitationLink } from './copy-link-dialog';
import { MAIL_WORDS } from './invitation-mail';
import type { PendingInvitation } from './invitation-row';
import type { Roles } from './roles';

interface Invited {
  id: string;
  email: string;
  link: string;
}

interface InviteProps {
  roles: Roles;
  /** From the page, which keeps the state of their mails fresh. */
  invitations: PendingInvitation[];
  action: (form: FormData) => Promise<ActionResult<Invited>>;
}

function InviteForm({ roles, invitations, action }: InviteProps) {
  const [invited, setInvited] = useState<Invited>();
  if (invited) {
    const mail = invitations.find(({ id }) => id === invited.id)?.mail;
    const { tone, sentence } = mail ? MAIL_WORDS[mail.state] : ({ tone: 'ok', sentence: '' } as const);
    return (
      <>
        <div aria-live="polite">
          <Notice tone={tone} title={`${invited.email} is invited`}>
            {sentence} You can pass this link on to them. It works once.
          </Notice>
        </div>
        <InvitationLink link={invited.link} />
      </>
    );
  }
  return (
    <Form action={action} keepOpen onSuccess={setInvited}>
      <Field name="email" label="Email">
        <Input type="email" autoComplete="off" required />
      </Field>
      <fieldset className="flex flex-col gap-2">
        <legend className="mb-1.5 font-medium">Role</legend>
        {Object.entries(roles).map(([role, hint], index) => (
          <Checkbox
            key={role}
            type="radio"
            name="role"
            value={role}
            label={capitalise(role)}
            hint={hint}
            defaultChecked={!index}
          />
        ))}
      </fieldset>
      <FormActions>
        <Submit>Create invitation</Submit>
      </FormActions>
    </Form>
  );
}

export function InviteDialog({ title, ...props }: InviteProps & { title: string }) {
  return (
    <Dialog
      title={title}
      button={{ variant: 'primary' }}
      trigger={
        <>
          <UserPlus />
          {title}
        </>
      }
    >
      <InviteForm {...props} />
    </Dialog>
  );
}
