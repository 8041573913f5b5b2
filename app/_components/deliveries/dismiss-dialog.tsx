'use client';

import type { ComponentProps, ReactNode } from 'react';
import { plural } from '@/app/_lib/format';
import type { DeliveryFilter } from '@/lib/operations/deliveries/filter';
import { useCount } from '../recoveries/use-count';
import { type Button, Dialog, Field, Form, FormActions, Notice, Submit, Textarea } from '../ui';
import { countToDismiss, dismiss } from './actions';

function DismissForm({ filter }: { filter: DeliveryFilter }) {
  const { count: counted, error, orRecount } = useCount(countToDismiss, filter);
  const count = counted?.total;
  return (
    <Form action={(form) => orRecount(dismiss(filter, form, counted))}>
      {error && <Notice tone="danger">{error}</Notice>}
      {count === 0 && (
        <Notice>None of these is left to dismiss: each is delivered, dismissed already or still being tried.</Notice>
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
