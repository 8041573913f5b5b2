import { ActionButton, ButtonLink, PageHeader } from '@/app/_components/ui';
import { adminPage, orNotFound } from '@/app/_lib/actor';
import { href, param, type SearchParams } from '@/app/_lib/url';
import { getEventType } from '@/lib/operations/event-types/get-event-type';
import { archiveEventType, forgetEventType, saveEventType } from '../actions';
import { type EventType, EventTypeForm } from '../form';
import { EventTypeStatus } from '../status';

export const metadata = { title: 'Event type' };

function Actions({ eventType: { name, archived } }: { eventType: EventType }) {
  if (archived) {
    const description =
      'Its description, schemas and example are forgotten, and publishes of this name are accepted again. Its events stay.';
    return (
      <>
        <ActionButton action={archiveEventType.bind(null, name, false)}>Restore</ActionButton>
        <ActionButton
          variant="danger"
          action={forgetEventType.bind(null, name)}
          confirm={{ title: `Delete ${name}?`, description, label: 'Delete event type', danger: true }}
        >
          Delete
        </ActionButton>
      </>
    );
  }
  const description = 'It leaves the catalog, and publishes of this type are refused. You can restore it.';
  return (
    <>
      <ButtonLink href={href('/admin/publish', { eventType: name })}>Publish an event</ButtonLink>
      <ActionButton
        action={archiveEventType.bind(null, name, true)}
        confirm={{ title: `Archive ${name}?`, description, label: 'Archive event type', danger: true }}
      >
        Archive
      </ActionButton>
    </>
  );
}

export default async function EventTypePage({ searchParams }: { searchParams: Promise<SearchParams> }) {
  const { actor, can } = await adminPage();
  const eventType = await orNotFound(getEventType(actor, param((await searchParams).name) ?? ''));
  const editable = can('manageEventTypes');
  return (
    <>
      <PageHeader
        back={{ href: '/admin/event-types', label: 'Event types' }}
        title={eventType.name}
        status={<EventTypeStatus eventType={eventType} />}
        actions={editable && <Actions eventType={eventType} />}
      />
      <EventTypeForm
        key={eventType.name}
        eventType={eventType}
        action={editable ? saveEventType.bind(null, eventType.name) : undefined}
      />
    </>
  );
}
