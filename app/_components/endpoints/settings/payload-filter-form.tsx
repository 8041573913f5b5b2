'use client';

import { useState } from 'react';
import { Draft, Field, Form, FormActions, Status, Submit, Textarea } from '@/app/_components/ui';
import type { EndpointRef } from '@/lib/access/reach';
import type { Stamps } from '@/lib/operations/edit';
import { save, tryFilter } from '../actions';

interface Props {
  target: EndpointRef;
  stamps: Stamps;
  saved: string;
  example: string;
}

export function PayloadFilterForm({ target, stamps, saved, example }: Props) {
  const [verdict, setVerdict] = useState<{ matches: boolean }>();
  const forget = () => setVerdict(undefined);
  const submit = (form: FormData) =>
    form.has('try') ? tryFilter(target.subscriber, form) : save(target, ['payloadFilter'], form);
  return (
    <Form<typeof verdict> action={submit} onSuccess={setVerdict}>
      <div className="grid gap-4 md:grid-cols-2">
        <Draft stamps={stamps} shows={saved}>
          <Field
            name="payloadFilter"
            label="Filter"
            hint="A MongoDB-style query: equality, $gt, $gte, $lt, $lte, $ne, $in, $exists, $and, $or and $not. Dots reach into objects. Empty lets everything through."
          >
            <Textarea
              mono
              rows={8}
              defaultValue={saved}
              placeholder={'{\n  "data.amount": { "$gte": 1000 }\n}'}
              onChange={forget}
            />
          </Field>
        </Draft>
        <Field name="payload" label="Payload to try" hint="Nothing is sent or saved.">
          <Textarea mono rows={8} defaultValue={example} onChange={forget} />
        </Field>
      </div>
      <FormActions>
        <Submit>Save filter</Submit>
        <Submit variant="secondary" name="try" value="1">
          Try it
        </Submit>
        <span role="status">
          {verdict && (
            <Status tone={verdict.matches ? 'ok' : 'warn'}>
              {verdict.matches ? 'Matches: it would be sent' : 'No match: it would be left out'}
            </Status>
          )}
        </span>
      </FormActions>
    </Form>
  );
}
