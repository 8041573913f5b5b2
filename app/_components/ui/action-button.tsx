'use client';

import type { ReactNode } from 'react';
import type { ActionResult } from '@/app/_lib/action-result';
import { Button, type ButtonProps } from './button';
import { Dialog } from './dialog';
import { Form, FormActions, Submit } from './form';
import { useAction } from './use-action';

export interface Confirmation {
  title: string;
  description?: ReactNode;
  /** The text of the button that goes ahead. */
  label: string;
  danger?: boolean;
}

export interface ActionProps<Data> {
  /** A server action with its arguments bound. */
  action: () => Promise<ActionResult<Data>>;
  success?: string;
  onSuccess?: (data: Data) => void;
  /** Asks first. */
  confirm?: Confirmation;
}

export function ConfirmForm<Data>({ action, confirm, ...handlers }: ActionProps<Data> & { confirm: Confirmation }) {
  return (
    <Form action={() => action()} {...handlers}>
      <FormActions>
        <Submit variant={confirm.danger ? 'danger' : 'primary'}>{confirm.label}</Submit>
      </FormActions>
    </Form>
  );
}

export function ActionButton<Data>(props: ActionProps<Data> & ButtonProps) {
  const { action, success, onSuccess, confirm, children, ...button } = props;
  const { run, pending } = useAction();
  if (confirm) {
    return (
      <Dialog title={confirm.title} description={confirm.description} trigger={children} button={button}>
        <ConfirmForm {...{ action, success, onSuccess, confirm }} />
      </Dialog>
    );
  }
  return (
    <Button {...button} pending={pending} onClick={() => run(action, { success, onSuccess })}>
      {children}
    </Button>
  );
}
