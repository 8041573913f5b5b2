import { PageHeader } from '@/app/_components/ui';
import { adminPage } from '@/app/_lib/actor';
import { addEventType } from '../actions';
import { EventTypeForm } from '../form';

export const metadata = { title: 'New event type' };

export default async function NewEventTypePage() {
  await adminPage('manageEventTypes');
  return (
    <>
      <PageHeader back={{ href: '/admin/event-types', label: 'Event types' }} title="New event type" />
      <EventTypeForm action={addEventType} />
    </>
  );
}
