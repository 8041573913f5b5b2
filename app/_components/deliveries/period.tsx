'use client';

import { useEffect, useState } from 'react';
import type { DeliveryFilter } from '@/lib/operations/deliveries/filter';
import { Input, Select } from '../ui';
import { useHydrated } from '../ui/use-hydrated';

export type Period = Pick<DeliveryFilter, 'since' | 'until'>;

const HOURS = { 'Last hour': 1, 'Last 6 hours': 6, 'Last 24 hours': 24, 'Last 7 days': 168 };
const [ANY, CUSTOM] = ['Any time', 'Choose times…'];

/** "Last hour" sets a fixed start. After this long the name no longer fits, and the start shows instead. */
const NAME_FITS_MS = 5 * 60_000;

/** The value of a `datetime-local` input, which is in the browser's zone. */
function toLocal(time?: string) {
  const date = new Date(time ?? NaN);
  if (isNaN(+date)) return '';
  return new Date(+date - date.getTimezoneOffset() * 60_000).toISOString().slice(0, date.getSeconds() ? 19 : 16);
}

function TimeBox({ label, value, onChange }: { label: string; value?: string; onChange: (time?: string) => void }) {
  // Text that is no time yet. It is dropped when the value that it was typed over changes.
  const [draft, setDraft] = useState<{ text: string; over?: string }>();
  if (draft && draft.over !== value) setDraft(undefined);

  function type(text: string) {
    const time = new Date(text);
    // A year passes through 0002, 0020 and 0202 while it is typed.
    if (text && !(time.getFullYear() >= 2000)) return setDraft({ text, over: value });
    setDraft(undefined);
    onChange(text ? time.toISOString() : undefined);
  }

  return (
    <div className="group grow basis-60 sm:max-w-72">
      <label className="flex items-center gap-2 text-muted">
        <span className="w-9 shrink-0">{label}</span>
        <Input
          type="datetime-local"
          max="9999-12-31T23:59"
          value={draft?.text ?? toLocal(value)}
          onChange={({ target }) => type(target.value)}
          // A box that is half filled in, or emptied again from there, has no value and fires no change.
          onBlur={({ target }) =>
            target.value || setDraft(target.validity.badInput ? { text: '', over: value } : undefined)
          }
          className="text-ink"
        />
      </label>
      {draft && (
        <p role="alert" className="mt-1 pl-11 text-xs text-danger group-focus-within:invisible">
          Not applied. Give a whole date and time.
        </p>
      )}
    </div>
  );
}

/** When the events were published: a recent span, or any two times. It lays out in its parent's wrapping row. */
export function PeriodPicker({
  value: { since, until },
  onChange,
  className,
}: {
  value: Period;
  onChange: (period: Period) => void;
  className?: string;
}) {
  const hydrated = useHydrated();
  // A choice holds only for the period that it led to, which Back or a link may replace.
  const [picked, setPicked] = useState<Period & { name: string }>();
  const unnamed = since || until ? CUSTOM : ANY;
  const name = picked && picked.since === since && picked.until === until ? picked.name : unnamed;

  useEffect(() => {
    if (!picked || picked.name === CUSTOM) return;
    const timer = setTimeout(() => setPicked(undefined), NAME_FITS_MS);
    return () => clearTimeout(timer);
  }, [picked]);

  function set(name: string, period: Period) {
    setPicked({ name, ...period });
    onChange(period);
  }

  function pick(name: string) {
    if (name === CUSTOM) return setPicked({ name, since, until });
    const hours = HOURS[name as keyof typeof HOURS];
    const start = hours ? new Date(new Date().setSeconds(0, 0) - hours * 3_600_000).toISOString() : undefined;
    set(name, { since: start, until: undefined });
  }

  return (
    <>
      <Select
        aria-label="Published"
        value={name}
        disabled={!hydrated}
        autoComplete="off"
        onChange={({ target }) => pick(target.value)}
        className={className}
      >
        {[ANY, ...Object.keys(HOURS), CUSTOM].map((option) => (
          <option key={option}>{option}</option>
        ))}
      </Select>
      {name === CUSTOM && hydrated && (
        <>
          <TimeBox label="Since" value={since} onChange={(since) => set(CUSTOM, { since, until })} />
          <TimeBox label="Until" value={until} onChange={(until) => set(CUSTOM, { since, until })} />
        </>
      )}
    </>
  );
}
