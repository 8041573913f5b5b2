'use client';

import { Download, LoaderCircle } from 'lucide-react';
import { type MouseEvent, useState } from 'react';
import { toast } from 'sonner';
import { href } from '@/app/_lib/url';
import { useFilter } from '../filters/filter-scope';
import { buttonClass } from '../ui';

/** Enough for many millions of rows. */
const DEADLINE_MS = 30 * 60_000;

/** The browser reads a file's address some time after the click. */
const KEEP_FILE_MS = 60_000;

function save(file: Blob) {
  const url = URL.createObjectURL(file);
  Object.assign(document.createElement('a'), { href: url, download: 'deliveries.csv' }).click();
  setTimeout(() => URL.revokeObjectURL(url), KEEP_FILE_MS);
}

/** Saves the CSV, or else gives the reason why not. */
async function download(address: string) {
  const response = await fetch(address, { redirect: 'manual', signal: AbortSignal.timeout(DEADLINE_MS) });
  const type = response.headers.get('content-type');
  if (response.ok && type?.startsWith('text/csv')) return save(await response.blob());
  if (response.type === 'opaqueredirect') return 'You are signed out, or your link has expired. Reload the page.';
  if (type?.startsWith('text/plain')) return response.text();
  return `The server answered ${response.status}. Reload the page and try again.`;
}

/**
 * The page fetches the file itself. The browser's own download would save a refusal as the file, and in another site's
 * frame it goes without the portal's cookie.
 */
export function ExportLink({ href }: { href: string }) {
  const [pending, setPending] = useState(false);

  async function onClick(event: MouseEvent) {
    event.preventDefault();
    if (pending) return;
    setPending(true);
    const refusal = await download(href).catch(() => 'The download broke off. Check your connection and try again.');
    setPending(false);
    if (refusal) toast.error('Nothing was exported', { description: refusal, duration: 10_000 });
  }

  return (
    <a href={href} onClick={onClick} aria-disabled={pending || undefined} className={buttonClass()}>
      {pending ? <LoaderCircle className="animate-spin" /> : <Download />}
      Export CSV
    </a>
  );
}

/** Exports what the filter's controls show, also while the table is still loading it. */
export function FilteredExportLink() {
  const { path, params } = useFilter();
  return <ExportLink href={href(`${path}/export`, params)} />;
}
