'use client';

import { Plus, X } from 'lucide-react';
import { useState } from 'react';
import { Button, FieldError, Input } from '@/app/_components/ui';

interface Props {
  name: string;
  label: string;
  /** What one row is called, such as `header`. */
  noun: string;
  hint?: string;
  initial?: Record<string, string>;
}

/** Rows of a name and a value. */
export function PairsField({ name, label, noun, hint, initial = {} }: Props) {
  const [rows, setRows] = useState(() => Object.entries(initial).map((pair, id) => ({ id, pair, added: false })));
  const addRow = () => setRows([...rows, { id: (rows.at(-1)?.id ?? 0) + 1, pair: ['', ''], added: true }]);
  return (
    <fieldset className="flex min-w-0 flex-col gap-1.5">
      <legend className="mb-1.5 font-medium">{label}</legend>
      {rows.map(({ id, pair, added }, index) => (
        <div key={id} className="grid grid-cols-[1fr_1fr_auto] items-center gap-2">
          {['name', 'value'].map((part, column) => (
            <Input
              key={part}
              mono
              name={`${name}.${part}`}
              aria-label={`${part === 'name' ? 'Name' : 'Value'} of ${noun} ${index + 1}`}
              placeholder={part}
              defaultValue={pair[column]}
              autoComplete="off"
              autoFocus={added && column === 0}
              onFocus={(event) => event.target.select()}
            />
          ))}
          <Button
            variant="ghost"
            size="icon"
            aria-label={`Remove ${noun} ${index + 1}`}
            onClick={() => setRows(rows.filter((row) => row.id !== id))}
          >
            <X />
          </Button>
        </div>
      ))}
      <FieldError name={name} />
      <Button size="sm" className="self-start" onClick={addRow}>
        <Plus className="-ml-0.5" />
        Add {noun}
      </Button>
      {hint && <p className="text-xs text-muted">{hint}</p>}
    </fieldset>
  );
}
