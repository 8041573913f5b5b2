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

/** Checks the size here too: Next refuses a very large form before any action can explain why. */
export function LogoInput({ maxBytes }: { maxBytes: number }) {
  function check({ target }: ChangeEvent<HTMLInputElement>) {
    if ((target.files?.[0]?.size ?? 0) <= maxBytes) return;
    target.value = '';
    toast.error(`That picture is larger than ${maxBytes / 1024} KB.`);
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
