import type { ReactNode } from 'react';
import { Card, Draft, Form, FormActions, Submit } from '@/app/_components/ui';
import { endpointStamps } from '@/lib/operations/endpoints/edit-endpoint';
import type { Endpoint } from '@/lib/operations/endpoints/present';
import { save } from '../actions';
import type { Group } from '../read-form';
import { refOf } from '../target';

interface Props {
  endpoint: Endpoint;
  title: string;
  description?: string;
  groups: Group[];
  /** The saved values of this card, so that saving another does not redraw it. */
  shows: unknown[];
  children: ReactNode;
}

export function SettingsCard({ endpoint, title, description, groups, shows, children }: Props) {
  return (
    <Card title={title} description={description} className="max-w-3xl">
      <Form action={save.bind(null, refOf(endpoint), groups)}>
        <Draft stamps={endpointStamps(endpoint)} shows={shows}>
          {children}
        </Draft>
        <FormActions>
          <Submit>Save {title.toLowerCase()}</Submit>
        </FormActions>
      </Form>
    </Card>
  );
}
