'use client';

import { useState, type ReactNode } from 'react';
import { Button, Copyable, Form, FormActions, Notice, Submit, useCloseDialog } from '@/app/_components/ui';
import type { ActionResult } from '@/app/_lib/action-result';

interface Props {
  action: (form: FormData) => Promise<ActionResult<string>>;
  /** What the action makes, such as "API key". */
  name: string;
  warning: string;
  /** The form's fields. */
  children: ReactNode;
}

/** A dialog's form that gives way to the key or link that it made, of which only a hash is kept. */
export function ShownOnce({ action, name, warning, children }: Props) {
  const [value, setValue] = useState<string>();
  const close = useCloseDialog();
  if (!value) {
    return (
      <Form action={action} keepOpen onSuccess={setValue}>
        {children}
        <FormActions>
          <Submit>Create {name}</Submit>
        </FormActions>
      </Form>
    );
  }
  return (
    <>
      <Notice tone="warn" title="Copy it now: it is not shown again">
        {warning}
      </Notice>
      <Copyable boxed value={value} label={`Copy ${name}`} />
      <Button autoFocus variant="primary" className="self-end" onClick={() => close?.()}>
        Done
      </Button>
    </>
  );
}
