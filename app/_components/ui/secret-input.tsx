'use client';

import { Lock } from 'lucide-react';
import { type ChangeEvent, type ComponentProps, use, useState } from 'react';
import { Button } from './button';
import { Control, Input } from './field';

interface Props extends Omit<ComponentProps<typeof Input>, 'value' | 'defaultValue'> {
  /** What the operation reads as "keep the stored one". Empty if none is stored. */
  mask?: string;
  /** Names the secret in its buttons' labels, such as `password`. */
  noun: string;
  /** False where something else removes it, such as its row's button. */
  removable?: boolean;
}

/** A stored secret shows as set, and is never the text of a field. A replacement that is left empty keeps it. */
export function SecretInput({ mask, noun, removable = true, ...input }: Props) {
  const { name = input.name, ...control } = use(Control);
  const [state, setState] = useState<'untouched' | 'kept' | 'replacing' | 'removed'>('untouched');
  const [typed, setTyped] = useState('');
  const keep = () => {
    setState('kept');
    setTyped('');
  };
  const spaces = input.type === 'password' && typed !== typed.trim() && (
    <p role="status" className="text-xs text-warn">
      It starts or ends with a space, which counts as part of it.
    </p>
  );
  const onChange = (event: ChangeEvent<HTMLInputElement>) => setTyped(event.target.value);
  if (!mask) {
    return (
      <>
        <Input {...input} onChange={onChange} />
        {spaces}
      </>
    );
  }

  const small = { variant: 'ghost', size: 'sm' } as const;
  return (
    <>
      <input type="hidden" name={name} value={state === 'removed' ? '' : typed || mask} />
      {state === 'replacing' ? (
        <div className="flex min-w-0 items-center gap-1">
          <Input {...input} name={undefined} autoFocus placeholder="New value" onChange={onChange} />
          <Button {...small} aria-label={`Keep ${noun}`} onClick={keep}>
            Keep
          </Button>
        </div>
      ) : (
        <div key={state} className="flex h-8 min-w-0 items-center rounded-md border bg-canvas pr-px pl-2.5">
          <span className="flex min-w-0 flex-1 items-center gap-1.5 text-muted">
            <Lock className="size-3.5" />
            <span className="truncate">{state === 'removed' ? 'Removed when you save' : 'Set'}</span>
          </span>
          <Button
            {...small}
            {...control}
            autoFocus={state !== 'untouched'}
            aria-label={state === 'removed' ? `Keep ${noun}` : `Replace ${noun}`}
            onClick={state === 'removed' ? keep : () => setState('replacing')}
          >
            {state === 'removed' ? 'Keep' : 'Replace'}
          </Button>
          {removable && state !== 'removed' && (
            <Button {...small} aria-label={`Remove ${noun}`} onClick={() => setState('removed')}>
              Remove
            </Button>
          )}
        </div>
      )}
      {spaces}
    </>
  );
}
