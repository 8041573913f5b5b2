'use client';

import { useState } from 'react';
import { Badge, Checkbox, Field, Input } from '@/app/_components/ui';
import type { Choice } from '../catalog';

const SEARCH_FROM = 8;

function Catalog({ choices, selected }: { choices: Choice[]; selected: string[] }) {
  const [search, setSearch] = useState('');
  const found = ({ name, description }: Choice) =>
    `${name} ${description}`.toLowerCase().includes(search.trim().toLowerCase());
  return (
    <div className="rounded-lg border">
      {choices.length >= SEARCH_FROM && (
        <div className="border-b p-2">
          <Input
            type="search"
            aria-label="Search the catalog"
            placeholder="Search the catalog"
            onChange={(event) => setSearch(event.target.value)}
            onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
          />
        </div>
      )}
      <div className="flex max-h-72 flex-col gap-2 overflow-y-auto p-3">
        {choices.map((choice) => (
          // Hidden and not removed, so that a search loses no tick.
          <div key={choice.name} hidden={!found(choice)}>
            <Checkbox
              name="picked"
              value={choice.name}
              defaultChecked={selected.includes(choice.name)}
              hint={choice.description}
              label={
                <>
                  <code className="wrap-anywhere">{choice.name}</code>{' '}
                  {choice.deprecated && <Badge tone="warn">Deprecated</Badge>}
                </>
              }
            />
          </div>
        ))}
        {!choices.some(found) && <p className="text-muted">No event type matches.</p>}
      </div>
    </div>
  );
}

export function EventTypePicker({ choices, selected }: { choices: Choice[]; selected: string[] }) {
  const [all, setAll] = useState(selected.length === 0);
  const listed = new Set(choices.map(({ name }) => name));
  const radio = { type: 'radio', name: 'receives' };
  return (
    <fieldset className="flex min-w-0 flex-col gap-1">
      <legend className="mb-1.5 font-medium">Events to receive</legend>
      <Checkbox {...radio} value="all" label="All events" defaultChecked={all} onChange={() => setAll(true)} />
      <Checkbox {...radio} value="some" label="Only some types" defaultChecked={!all} onChange={() => setAll(false)} />
      <div hidden={all} className="mt-1 flex flex-col gap-4">
        {choices.length > 0 && <Catalog choices={choices} selected={selected} />}
        <Field
          name="eventTypes"
          label="Wildcards and other types"
          hint="Separate them with commas. A wildcard such as invoice.* also takes types that are added later."
        >
          <Input mono defaultValue={selected.filter((name) => !listed.has(name)).join(', ')} />
        </Field>
      </div>
    </fieldset>
  );
}
