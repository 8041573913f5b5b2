'use client';

import clsx from 'clsx';
import { Check, Copy } from 'lucide-react';
import { useState } from 'react';
import { toast } from 'sonner';
import { Button, type ButtonProps } from './button';

/** Browsers keep the clipboard from pages on plain HTTP, and from frames that were not given `clipboard-write`. */
export async function copyText(value: string) {
  try {
    await navigator.clipboard.writeText(value);
    return true;
  } catch {
    toast.error('The browser does not let this page copy. Select the text and copy it yourself.');
    return false;
  }
}

/** An icon named by `label`, or with children a full button. */
export function CopyButton({
  value,
  label = 'Copy',
  children,
  ...button
}: ButtonProps & { value: string; label?: string }) {
  const [copied, setCopied] = useState(false);
  async function copy() {
    setCopied(await copyText(value));
    setTimeout(() => setCopied(false), 1500);
  }
  return (
    <Button {...(!children && { variant: 'ghost', size: 'icon', 'aria-label': label })} {...button} onClick={copy}>
      {copied ? <Check className="size-3.5 text-ok" /> : <Copy className="size-3.5" />}
      {children}
      <span aria-live="polite" className="sr-only">
        {copied && 'Copied'}
      </span>
    </Button>
  );
}

/** An id or URL with its copy button. `boxed` shows the whole of a long value, such as a secret. */
export function Copyable({ value, label, boxed }: { value: string; label?: string; boxed?: boolean }) {
  return (
    <span
      className={clsx(
        'max-w-full items-center gap-1',
        boxed ? 'flex justify-between rounded-md border bg-canvas py-1 pr-1 pl-2.5' : '-my-1 inline-flex',
      )}
    >
      <code className={boxed ? 'min-w-0 break-all select-all' : 'truncate'}>{value}</code>
      <CopyButton value={value} label={label} />
    </span>
  );
}
