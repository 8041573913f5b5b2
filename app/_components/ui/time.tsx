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
  const local = (style: keyof typeof FORMATS) =>
    hydrated
      ? date.toLocaleString(undefined, FORMATS[style])
      : date.toLocaleString('en-US', { ...FORMATS[style], timeZone: 'UTC' });
  return (
    <time
      // React keeps the server's text where the clocks differ; the new key replaces it.
      key={String(hydrated)}
      suppressHydrationWarning
      dateTime={date.toISOString()}
      title={local('exact')}
      className={`whitespace-nowrap ${className ?? ''}`}
    >
      {format === 'relative' ? relative : local(format)}
    </time>
  );
}
