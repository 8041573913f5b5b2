'use client';

import { useSyncExternalStore } from 'react';
import { formatRelative } from '@/app/_lib/format';
import { useHydrated } from './use-hydrated';

function everySecond(tick: () => void) {
  const timer = setInterval(tick, 1000);
  return () => clearInterval(timer);
}

const thisSecond = () => Math.ceil(Date.now() / 1000) * 1000;

const FORMATS = {
  exact: { dateStyle: 'medium', timeStyle: 'long' },
  datetime: { month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit' },
  date: { month: 'short', day: 'numeric' },
  time: { hour: 'numeric', minute: '2-digit' },
} satisfies Record<string, Intl.DateTimeFormatOptions>;

const formatters = new Map<string, Intl.DateTimeFormat>();

/** In the reader's own way, or as the server writes it. Making a formatter costs sixty times as much as using it. */
function formatterOf(style: keyof typeof FORMATS, local: boolean) {
  const key = `${style} ${local}`;
  if (!formatters.has(key)) {
    const options = { ...FORMATS[style], timeZone: local ? undefined : 'UTC' };
    formatters.set(key, new Intl.DateTimeFormat(local ? undefined : 'en-US', options));
  }
  return formatters.get(key)!;
}

interface TimeProps {
  value: Date | string | number;
  format?: 'relative' | keyof typeof FORMATS;
  className?: string;
}

/** "4 min ago" or "in 30 s", kept current, with the exact local time and zone on hover. */
export function Time({ value, format = 'relative', className }: TimeProps) {
  const date = new Date(value);
  const hydrated = useHydrated();
  const ago = () => formatRelative(date.getTime(), thisSecond());
  const relative = useSyncExternalStore(everySecond, ago, () => null) ?? ago();
  return (
    <time
      // React keeps the server's text where the clocks differ; the new key replaces it.
      key={String(hydrated)}
      suppressHydrationWarning
      dateTime={date.toISOString()}
      title={formatterOf('exact', hydrated).format(date)}
      className={`whitespace-nowrap ${className ?? ''}`}
    >
      {format === 'relative' ? relative : formatterOf(format, hydrated).format(date)}
    </time>
  );
}
