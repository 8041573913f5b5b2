import { notFound } from 'next/navigation';
import { ButtonLink, Card, Draft, Form, FormActions, PageHeader, Submit } from '@/app/_components/ui';
import { config } from '@/lib/config';
import { add } from './actions';
import { choicesOf } from './catalog';
import type { Scope } from './scope';
import { Disclosure } from './settings/disclosure';
import { EventTypePicker } from './settings/event-type-picker';
import { ChannelsField, DestinationFields, RequestFields } from './settings/fields';
import { SchemeFields } from './signing/scheme-fields';

export async function NewEndpointPage({ scope }: { scope: Scope }) {
  const { subscriber, list, title, can } = scope;
  if (!can('manageEndpoints')) notFound();
  return (
    <>
      <PageHeader title="New endpoint" back={{ href: list, label: title }} />
      <Card className="max-w-2xl">
        <Form action={add.bind(null, subscriber.id, list)}>
          <Draft>
            <DestinationFields />
            <EventTypePicker choices={await choicesOf(scope)} selected={[]} />
            <Disclosure summary="Signature, authentication and channels">
              <SchemeFields scheme={config().SIGNATURE_SCHEME} />
              <RequestFields />
              <ChannelsField />
            </Disclosure>
          </Draft>
          <FormActions>
            <Submit>Add endpoint</Submit>
            <ButtonLink href={list}>Cancel</ButtonLink>
          </FormActions>
        </Form>
      </Card>
    </>
  );
}
