import type { ReactNode } from 'react';
import { Card, Form, FormActions, Submit } from '@/app/_components/ui';
import type { Endpoint } from '@/lib/operations/endpoints/present';
import { save } from '../actions';
import type { Group } from '../read-form';
import { refOf } from '../target';

interface Props {
  endpoint: Endpoint;
  title: string;
  description?: string;
  groups: Group[];
  /** The saved values. The fields start afresh when they change, and keep what is typed when another card is saved. */
  shows: unknown[];
  children: ReactNode;
}

export function SettingsCard({ endpoint, title, description, groups, shows, children }: Props) {
  return (
    <Card title={title} description={description} className="max-w-3xl">
      <Form action={save.bind(null, refOf(endpoint), groups)}>
        <div key={JSON.stringify(shows)} className="flex flex-col gap-4">
          {children}
        </div>
        <FormActions>
          <Submit>Save {title.toLowerCase()}</Submit>
        </FormActions>
      </Form>
    </Card>
  );
}
