'use client';

import { Search, X } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { startTransition, useOptimistic } from 'react';
import type { DeliveryFilter } from '@/lib/operations/deliveries/filter';
import { CAUSES, type Cause, causeLabel } from '@/lib/outbound/causes';
import { Button, Input, Select } from '../ui';
import { useHydrated } from '../ui/use-hydrated';
import { filteredHref, shortUrl } from './links';
import { PeriodPicker } from './period';

const WIDTH = 'grow basis-32 sm:max-w-44';

interface ChoiceProps {
  label: string;
  value?: string;
  options: string[][];
  onChange: (value?: string) => void;
}

function Choice({ label, value = '', options, onChange }: ChoiceProps) {
  const hydrated = useHydrated();
  // A link can name a value that is no longer on offer, such as a deleted endpoint.
  const all = !value || options.some(([option]) => option === value) ? options : [[value], ...options];
  return (
    <Select
      aria-label={label}
      value={value}
      disabled={!hydrated}
      className={WIDTH}
      onChange={({ target }) => onChange(target.value || undefined)}
    >
      <option value="">Any {label.toLowerCase()}</option>
      {all.map(([option, text = option]) => (
        <option key={option} value={option}>
          {text}
        </option>
      ))}
    </Select>
  );
}

function Typed({ label, value, onChange, className }: Omit<ChoiceProps, 'options'> & { className: string }) {
  const hydrated = useHydrated();
  return (
    <form
      className={`relative ${className}`}
      onSubmit={(event) => {
        event.preventDefault();
        onChange(event.currentTarget.querySelector('input')!.value.trim() || undefined);
      }}
    >
      <Search className="pointer-events-none absolute top-1/2 left-2.5 size-3.5 -translate-y-1/2 text-muted" />
      <Input
        key={value}
        type="search"
        aria-label={label}
        placeholder={label}
        defaultValue={value}
        disabled={!hydrated}
        spellCheck={false}
        autoCapitalize="off"
        className="pl-8"
        onChange={({ target }) => target.value || onChange()}
      />
    </form>
  );
}

/** Fields that only links set. */
const CHIPS = { event: 'Event', tag: 'Tag', channel: 'Channel', statusCodeClass: 'Status class', sending: 'Sending' };

interface FiltersProps {
  path: string;
  filter: DeliveryFilter;
  eventTypes: string[];
  /** Absent on a list of events, which have no endpoint and no cause. */
  endpoints?: { endpointId: string; url: string }[];
}

export function Filters({ path, eventTypes, endpoints, ...props }: FiltersProps) {
  const router = useRouter();
  const [filter, showFilter] = useOptimistic(props.filter);
  const change = (changes: DeliveryFilter) =>
    startTransition(() => {
      showFilter({ ...filter, ...changes });
      router.push(filteredHref(path, { ...filter, ...changes }), { scroll: false });
    });
  return (
    <div role="search" aria-label="Filters" className="flex flex-wrap items-center gap-2">
      <Typed
        label="Event id, eventId or tag"
        value={filter.search}
        onChange={(search) => change({ search })}
        className="grow-[2] basis-48 max-sm:basis-full"
      />
      {path.startsWith('/admin') && (
        <Typed
          label="Subscriber id or uid"
          value={filter.subscriber}
          onChange={(subscriber) => change({ subscriber, endpoint: undefined })}
          className="grow basis-44"
        />
      )}
      {endpoints && (endpoints.length > 0 || filter.endpoint) && (
        <Choice
          label="Endpoint"
          value={filter.endpoint}
          options={endpoints.map(({ endpointId, url }) => [endpointId, shortUrl(url)])}
          onChange={(endpoint) => change({ endpoint })}
        />
      )}
      <Choice
        label="Event type"
        value={filter.eventTypes?.join(',')}
        options={[...new Set(eventTypes)].sort().map((name) => [name])}
        onChange={(names) => change({ eventTypes: names?.split(',') })}
      />
      {endpoints && (
        <Choice
          label="Cause"
          value={filter.cause}
          options={CAUSES.map((cause) => [cause, causeLabel(cause)])}
          onChange={(cause) => change({ cause: cause as Cause })}
        />
      )}
      <PeriodPicker value={filter} onChange={change} className={WIDTH} />
      {Object.entries(CHIPS).map(([field, label]) => {
        const value = filter[field as keyof typeof CHIPS];
        if (value === undefined) return null;
        return (
          <Button
            key={field}
            aria-label={`Remove filter ${label}: ${value}`}
            className="max-w-full"
            onClick={() => change({ [field]: undefined })}
          >
            <span className="truncate">{`${label}: ${value}`}</span>
            <X className="size-3.5 text-muted" />
          </Button>
        );
      })}
    </div>
  );
}
