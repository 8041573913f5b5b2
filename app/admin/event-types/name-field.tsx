'use client';

import { useRouter } from 'next/navigation';
import { ActionButton, Field, Input, Notice, useRefused } from '@/app/_components/ui';
import { archiveEventType } from './actions';
import { eventTypeHref } from './paths';

function RestoreOffer({ name }: { name: string }) {
  const router = useRouter();
  const restore = (
    <ActionButton
      size="sm"
      action={() => archiveEventType(name, false)}
      onSuccess={() => router.push(eventTypeHref(name))}
    >
      Restore it
    </ActionButton>
  );
  return (
    <Notice action={restore}>
      Restoring brings back <code className="wrap-anywhere">{name}</code> with its schemas and settings, in place of
      what is typed here.
    </Notice>
  );
}

/** A new type's name. When it is refused with `archivedMessage`, the archived type can be restored. */
export function NameField({ archivedMessage }: { archivedMessage: string }) {
  const { error, value } = useRefused('name');
  return (
    <>
      <Field name="name" label="Name" hint="Dots make families that a wildcard can pick, as invoice.* does.">
        <Input mono placeholder="invoice.paid" />
      </Field>
      {error === archivedMessage && <RestoreOffer name={value.trim()} />}
    </>
  );
}
