'use client';

import { CAUSES, causeLabel } from '@/lib/outbound/causes';
import { FilterChip, FilterChoice, FilterText } from '../filters/controls';
import { useFilter } from '../filters/filter-scope';
import { shortUrl } from './links';
import { PeriodPicker } from './period';

const WIDTH = 'grow basis-32 sm:max-w-44';

/** Parameters that only links set. */
const CHIPS = { event: 'Event', tag: 'Tag', channel: 'Channel', code: 'Status class', sending: 'Sending' };

interface FiltersProps {
  eventTypes: string[];
  /** Absent on a list of events, which have no endpoint and no cause. */
  endpoints?: { endpointId: string; url: string }[];
}

/** The filters of the delivery log and of the list of events. It goes in a `FilterScope`. */
export function Filters({ eventTypes, endpoints }: FiltersProps) {
  const { path, params, change } = useFilter();
  // The tabs show either one status or "Unresolved".
  const statusHasNoTab = params.unresolved === '1' || params.status?.includes(',');
  return (
    <div role="search" aria-label="Filters" className="flex flex-wrap items-center gap-2">
      <FilterText name="q" label="Event id, eventId or tag" className="grow-[2] basis-48 max-sm:basis-full" />
      {path.startsWith('/admin') && (
        <FilterText name="subscriber" label="Subscriber id or uid" clears="endpoint" className="grow basis-44" />
      )}
      {endpoints && (endpoints.length > 0 || params.endpoint) && (
        <FilterChoice
          name="endpoint"
          label="Endpoint"
          options={endpoints.map(({ endpointId, url }) => [endpointId, shortUrl(url)])}
          className={WIDTH}
        />
      )}
      <FilterChoice name="type" label="Event type" options={eventTypes.map((name) => [name])} className={WIDTH} />
      {endpoints && (
        <FilterChoice
          name="cause"
          label="Cause"
          options={CAUSES.map((cause) => [cause, causeLabel(cause)])}
          className={WIDTH}
        />
      )}
      <PeriodPicker value={params} onChange={change} className={WIDTH} />
      {statusHasNoTab && <FilterChip name="status" label="Status" />}
      {Object.entries(CHIPS).map(([name, label]) => (
        <FilterChip key={name} name={name} label={label} />
      ))}
    </div>
  );
}
