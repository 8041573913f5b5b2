'use client';

import { Plus, X } from 'lucide-react';
import { useRef, useState } from 'react';
import { Button, FieldError, Input, SecretInput } from '@/app/_components/ui';

interface Props {
  name: string;
  label: string;
  /** What one row is called, such as `header`. */
  noun: string;
  hint?: string;
  initial?: Record<string, string>;
  /** Whether the values in `initial` are masks of stored secrets. */
  secret?: boolean;
}

/** Rows of a name and a value. */
export function PairsField({ name, label, noun, hint, initial = {}, secret }: Props) {
  const [rows, setRows] = useState(() => Object.entries(initial).map((pair, id) => ({ id, pair, added: false })));
  const addRow = () => setRows([...rows, { id: (rows.at(-1)?.id ?? 0) + 1, pair: ['', ''], added: true }]);
  const addButton = useRef<HTMLButtonElement>(null);
  function removeRow(id: number) {
    setRows(rows.filter((row) => row.id !== id));
    // The pressed button goes with its row, and the keyboard must not lose its place.
    addButton.current?.focus();
  }
  const inputOf = (part: string, index: number) => ({
    mono: true,
    name: `${name}.${part.toLowerCase()}`,
    'aria-label': `${part} of ${noun} ${index + 1}`,
    placeholder: part.toLowerCase(),
    autoComplete: 'off',
  });
  return (
    <fieldset className="flex min-w-0 flex-col gap-1.5">
      <legend className="mb-1.5 font-medium">{label}</legend>
      {rows.map(({ id, pair, added }, index) => (
        <div key={id} className="grid grid-cols-[minmax(0,1fr)_minmax(0,1fr)_auto] items-center gap-2">
          <Input {...inputOf('Name', index)} defaultValue={pair[0]} autoFocus={added} />
          {secret ? (
            <SecretInput {...inputOf('Value', index)} mask={pair[1]} noun={`${noun} ${index + 1}`} removable={false} />
          ) : (
            <Input {...inputOf('Value', index)} defaultValue={pair[1]} />
          )}
          <Button variant="ghost" size="icon" aria-label={`Remove ${noun} ${index + 1}`} onClick={() => removeRow(id)}>
            <X />
          </Button>
        </div>
      ))}
      <FieldError name={name} />
      <Button ref={addButton} size="sm" className="self-start" onClick={addRow}>
        <Plus className="-ml-0.5" />
        Add {noun}
      </Button>
      {hint && <p className="text-xs text-muted">{hint}</p>}
    </fieldset>
  );
}
