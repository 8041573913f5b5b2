'use client';

import { useState, type ChangeEvent } from 'react';
import { toast } from 'sonner';
import { Input } from '@/app/_components/ui';

/** A colour, typed or picked. */
export function ColourInput({ defaultValue }: { defaultValue: string }) {
  const [value, setValue] = useState(defaultValue);
  const onChange = (event: ChangeEvent<HTMLInputElement>) => setValue(event.target.value);
  return (
    <div className="flex gap-2">
      <Input mono className="max-w-28" value={value} onChange={onChange} />
      <input
        type="color"
        aria-label="Pick a colour"
        className="control w-10 cursor-pointer p-0.5"
        value={/^#[\da-f]{6}$/i.test(value) ? value : defaultValue}
        onChange={onChange}
      />
    </div>
  );
}

/** Checks the size here too: Next refuses a very large form before any action runs, and an empty file looks like none. */
export function LogoInput({ maxBytes }: { maxBytes: number }) {
  function check({ target }: ChangeEvent<HTMLInputElement>) {
    const size = target.files?.[0]?.size;
    if (size === undefined || (size > 0 && size <= maxBytes)) return;
    target.value = '';
    toast.error(size ? `That picture is larger than ${maxBytes / 1024} KB.` : 'That file is empty.');
  }
  return (
    <Input
      type="file"
      accept="image/png,image/jpeg,image/webp,image/svg+xml"
      onChange={check}
      className="text-muted file:mr-3 file:font-medium file:text-ink"
    />
  );
}
