'use client';

import { useState } from 'react';
import { Field, Input, Textarea } from '@/app/_components/ui';

interface Props {
  types: { name: string; example: string | null }[];
  initialType: string;
}

/** The payload follows the chosen type's example until someone edits it. */
export function EventFields({ types, initialType }: Props) {
  const [type, setType] = useState(initialType);
  const [edited, setEdited] = useState<string>();
  const example = types.find(({ name }) => name === type.trim())?.example;
  return (
    <>
      <Field name="eventType" label="Event type">
        <Input
          mono
          list="event-types"
          autoComplete="off"
          placeholder="invoice.paid"
          value={type}
          onChange={(event) => setType(event.target.value)}
        />
        <datalist id="event-types">
          {types.map(({ name }) => (
            <option key={name} value={name} />
          ))}
        </datalist>
      </Field>
      <Field
        name="payload"
        label="Payload"
        className="col-span-full"
        hint="JSON. Endpoints get this text exactly as it is typed."
      >
        <Textarea
          mono
          rows={12}
          placeholder={'{"id": "in_1"}'}
          value={edited ?? example ?? ''}
          onChange={(event) => setEdited(event.target.value)}
        />
      </Field>
    </>
  );
}
