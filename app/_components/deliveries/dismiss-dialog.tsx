'use client';

import type { ComponentProps, ReactNode } from 'react';
import { plural } from '@/app/_lib/format';
import type { DeliveryFilter } from '@/lib/operations/deliveries/filter';
import { type Button, Dialog, Field, Form, FormActions, Notice, Submit, Textarea } from '../ui';
import { countToDismiss, dismiss } from './actions';
import { useAnswer } from './use-answer';

function DismissForm({ filter }: { filter: DeliveryFilter }) {
  const { data: count, error } = useAnswer(countToDismiss, filter);
  return (
    <Form action={(form) => dismiss(filter, form)}>
      {error && <Notice tone="danger">{error}</Notice>}
      {count === 0 && (
        <Notice>None of these has failed or been skipped. One that is still retrying cannot be dismissed.</Notice>
      )}
      <Field name="note" label="Note" optional hint="The subscriber sees it in their delivery log.">
        <Textarea rows={2} />
      </Field>
      <FormActions>
        <Submit disabled={!count}>Dismiss {count ? plural(count, 'delivery', 'deliveries') : ''}</Submit>
      </FormActions>
    </Form>
  );
}

interface DismissDialogProps {
  filter: DeliveryFilter;
  trigger?: ReactNode;
  button?: ComponentProps<typeof Button>;
}

export function DismissDialog({ filter, trigger = 'Dismiss', button }: DismissDialogProps) {
  const description =
    'Failed and skipped deliveries leave the failure review. They stay in the log, and can still be resent.';
  return (
    <Dialog title="Dismiss failures" {...{ description, trigger, button }}>
      <DismissForm filter={filter} />
    </Dialog>
  );
}
