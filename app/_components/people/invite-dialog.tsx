'use client';

import { UserPlus } from 'lucide-react';
import { useState } from 'react';
import type { ActionResult } from '@/app/_lib/action-result';
import { capitalise } from '@/app/_lib/format';
import {
  Button,
  Checkbox,
  Copyable,
  Dialog,
  Field,
  Form,
  FormActions,
  Input,
  Notice,
  Submit,
  useCloseDialog,
} from '../ui';
import type { Roles } from './roles';

interface Invited {
  email: string;
  link: string;
  mailed: boolean;
}

interface InviteProps {
  roles: Roles;
  action: (form: FormData) => Promise<ActionResult<Invited>>;
}

function InviteForm({ roles, action }: InviteProps) {
  const [invited, setInvited] = useState<Invited>();
  const close = useCloseDialog()!;
  if (invited) {
    return (
      <>
        <Notice tone="ok" title={`${invited.email} is invited`}>
          {invited.mailed ? 'A mail is on its way. You can also pass this link on.' : 'Pass this link on to them.'} It
          is shown only now, and works once.
        </Notice>
        <Copyable boxed value={invited.link} label="Copy invitation link" />
        <Button autoFocus className="self-end" onClick={close}>
          Done
        </Button>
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
