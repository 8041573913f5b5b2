import { Building2 } from 'lucide-react';
import {
  ButtonLink,
  Card,
  EmptyState,
  Field,
  Form,
  FormActions,
  Input,
  PageHeader,
  Submit,
} from '@/app/_components/ui';
import { adminPage } from '@/app/_lib/actor';
import { param, type SearchParams } from '@/app/_lib/url';
import { listEventTypes } from '@/lib/operations/event-types/list-event-types';
import { listSubscribers } from '@/lib/operations/subscribers/list-subscribers';
import { publish } from './actions';
import { EventFields } from './event-fields';

export const metadata = { title: 'Publish' };

export default async function PublishPage({ searchParams }: { searchParams: Promise<SearchParams> }) {
  const { actor } = await adminPage('publish');
  const query = await searchParams;
  const [subscribers, types] = await Promise.all([
    listSubscribers(actor, { limit: 250 }),
    listEventTypes(actor, { limit: 250, withSchemas: false }),
  ]);
  return (
    <div className="flex max-w-3xl flex-col gap-5">
      <PageHeader
        title="Publish an event"
        description="A real event, sent to every endpoint of the subscriber that it matches."
      />
      {subscribers.data.length === 0 ? (
        <Card flush>
          <EmptyState
            icon={Building2}
            title="No subscribers yet"
            action={<ButtonLink href="/admin/subscribers">Go to subscribers</ButtonLink>}
          >
            An event is published to one subscriber. Create one first.
          </EmptyState>
        </Card>
      ) : (
        <Card>
          <Form action={publish}>
            <div className="grid gap-4 sm:grid-cols-2">
              <Field name="subscriber" label="Subscriber">
                <Input
                  mono
                  list="subscribers"
                  autoComplete="off"
                  placeholder="Its uid or id"
                  defaultValue={param(query.subscriber)}
                />
                <datalist id="subscribers">
                  {subscribers.data.map(({ id, uid, name }) => (
                    <option key={id} value={uid ?? id} label={name} />
                  ))}
                </datalist>
              </Field>
              <EventFields
                types={types.data.map(({ name, example }) => ({ name, example }))}
                initialType={param(query.eventType) ?? ''}
              />
            </div>
            <div className="grid gap-4 sm:grid-cols-3">
              <Field name="eventId" label="Event ID" optional hint="Your own id, unique for the subscriber.">
                <Input mono />
              </Field>
              <Field name="channels" label="Channels" optional hint="Separate them with commas.">
                <Input mono />
              </Field>
              <Field name="tags" label="Tags" optional hint="To find it by later, with commas between.">
                <Input mono />
              </Field>
            </div>
            <FormActions>
              <Submit>Publish event</Submit>
            </FormActions>
          </Form>
        </Card>
      )}
    </div>
  );
}
