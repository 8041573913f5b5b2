'use client';

import { useState } from 'react';
import type { DeliveryFilter } from '@/lib/operations/deliveries/filter';
import { Input, Select } from '../ui';
import { useHydrated } from '../ui/use-hydrated';

export type Period = Pick<DeliveryFilter, 'since' | 'until'>;

const HOURS = { 'Last hour': 1, 'Last 6 hours': 6, 'Last 24 hours': 24, 'Last 7 days': 168 };
const [ANY, CUSTOM] = ['Any time', 'Choose times…'];

/** The value of a `datetime-local` input, which is in the browser's zone. */
function toLocal(time?: string) {
  const date = new Date(time ?? NaN);
  return isNaN(+date) ? '' : new Date(+date - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

/** When the events were published: a recent span, or any two times. It lays out in its parent's wrapping row. */
export function PeriodPicker({
  value,
  onChange,
  className,
}: {
  value: Period;
  onChange: (period: Period) => void;
  className?: string;
}) {
  const hydrated = useHydrated();
  const [picked, setPicked] = useState<{ name: string; since?: string }>();
  const unnamed = value.since || value.until ? CUSTOM : ANY;
  const name = picked && (picked.name === CUSTOM || picked.since === value.since) ? picked.name : unnamed;

  function pick(name: string) {
    const hours = HOURS[name as keyof typeof HOURS];
    const since = hours ? new Date(Date.now() - hours * 3_600_000).toISOString() : undefined;
    setPicked({ name, since });
    if (name !== CUSTOM) onChange({ since, until: undefined });
  }

  function type(edge: keyof Period, typed: string) {
    const time = new Date(typed);
    // A year passes through 0002, 0020 and 0202 while it is typed.
    if (typed && !(time.getFullYear() >= 2000)) return;
    setPicked({ name: CUSTOM });
    onChange({ since: value.since, until: value.until, [edge]: typed ? time.toISOString() : undefined });
  }

  return (
    <>
      <Select
        aria-label="Published"
        value={name}
        disabled={!hydrated}
        onChange={({ target }) => pick(target.value)}
        className={className}
      >
        {[ANY, ...Object.keys(HOURS), CUSTOM].map((option) => (
          <option key={option}>{option}</option>
        ))}
      </Select>
      {name === CUSTOM &&
        hydrated &&
        (['since', 'until'] as const).map((edge) => (
          <label key={edge} className="flex grow basis-60 items-center gap-2 text-muted sm:max-w-72">
            <span className="w-9 shrink-0">{edge === 'since' ? 'Since' : 'Until'}</span>
            <Input
              type="datetime-local"
              max="9999-12-31T23:59"
              defaultValue={toLocal(value[edge])}
              onChange={({ target }) => type(edge, target.value)}
              className="text-ink"
            />
          </label>
        ))}
    </>
  );
}
