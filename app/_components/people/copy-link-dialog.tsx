'use client';

import { Link2 } from 'lucide-react';
import { useState } from 'react';
import type { ActionResult } from '@/app/_lib/action-result';
import { Button, Copyable, Dialog, Form, FormActions, Submit, useCloseDialog } from '../ui';

type MakeLink = () => Promise<ActionResult<string>>;

/** Ends a dialog that has made an invitation's link. */
export function InvitationLink({ link }: { link: string }) {
  return (
    <>
      <Copyable boxed value={link} label="Copy invitation link" />
      <Button autoFocus className="self-end" onClick={useCloseDialog()!}>
        Done
      </Button>
    </>
  );
}

function NewLink({ action }: { action: MakeLink }) {
  const [link, setLink] = useState<string>();
  if (link) return <InvitationLink link={link} />;
  return (
    <Form action={() => action()} keepOpen onSuccess={setLink}>
      <FormActions>
        <Submit>Make a new link</Submit>
      </FormActions>
    </Form>
  );
}

export function CopyLinkDialog({ email, action }: { email: string; action: MakeLink }) {
  return (
    <Dialog
      title={`A link for ${email}`}
      description="A link is shown only once, so this makes a new one to pass on. It replaces any that was copied before; a mailed one keeps working."
      button={{ size: 'sm' }}
      trigger={
        <>
          <Link2 />
          Copy link
        </>
      }
    >
      <NewLink action={action} />
    </Dialog>
  );
}
