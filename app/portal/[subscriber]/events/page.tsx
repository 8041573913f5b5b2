import { Zap } from 'lucide-react';
import { EventName } from '@/app/_components/deliveries/event-name';
import { Filters } from '@/app/_components/deliveries/filters';
import { eventHref, filteredHref, paramsAt } from '@/app/_components/deliveries/links';
import { NoMatches } from '@/app/_components/deliveries/no-matches';
import { orRefusal } from '@/app/_components/deliveries/or-refusal';
import { FilterScope } from '@/app/_components/filters/filter-scope';
import { Card, EmptyState, Link, LiveRefresh, PageHeader, Pager, Table, Td, Th, Time, Tr } from '@/app/_components/ui';
import { portalPage } from '@/app/_lib/actor';
import { param, type SearchParams } from '@/app/_lib/url';
import { filterFromParams } from '@/lib/operations/deliveries/filter-params';
import { listChoices } from '@/lib/operations/deliveries/list-choices';
import { listEvents } from '@/lib/operations/events/list-events';
import { EventBadges } from './event-badges';

export const metadata = { title: 'Events' };

const HEAD = (
  <>
    <Th>Event type</Th>
    <Th from="lg">eventId</Th>
    <Th from="sm">Id</Th>
    <Th right>Published</Th>
  </>
);

export default async function Page(props: {
  params: Promise<{ subscriber: string }>;
  searchParams: Promise<SearchParams>;
}) {
  const { actor, subscriber, base } = await portalPage((await props.params).subscriber);
  const query = await props.searchParams;
  const path = `${base}/events`;
  const { search, eventTypes, tag, channel, since, until } = filterFromParams(query);
  const filter = { search, eventTypes, tag, channel, since, until };
  const iterator = param(query.page);
  const at = (page?: string | null) => filteredHref(path, filter, { page });
  const [{ data: events, refusal }, choices] = await Promise.all([
    orRefusal(
      listEvents(actor, subscriber.id, { search, eventTypes, tag, channel, after: since, before: until, iterator }),
    ),
    listChoices(actor, { subscriber: subscriber.id }),
  ]);
  const rows = events?.data ?? [];
  const empty =
    at(iterator) === path ? (
      <EmptyState icon={Zap} title="No events yet">
        Every event that is published to you shows here, whether or not an endpoint takes it.
      </EmptyState>
    ) : (
      <NoMatches things="events" path={path} refusal={refusal} />
    );
  return (
    <>
      <PageHeader
        title="Events"
        description="All that was published to you. Open one to see which endpoints got it, and why the others did not."
      />
      <div className="flex flex-col gap-3">
        <FilterScope path={path} applied={paramsAt(path, filter)}>
          <Filters eventTypes={choices.eventTypes} />
        </FilterScope>
        <Card flush>
          {rows.length === 0 ? (
            empty
          ) : (
            <Table label="Events" head={HEAD}>
              {rows.map((event) => (
                <Tr key={event.id}>
                  <Td fill>
                    <div className="space-x-2">
                      <Link href={eventHref(subscriber.id, event.id)} className="row-link font-medium">
                        {event.eventType}
                      </Link>
                      <EventBadges event={event} />
                    </div>
                    <EventName id={event.id} uid={event.uid} className={event.uid ? 'lg:hidden' : 'sm:hidden'} />
                  </Td>
                  <Td from="lg" className="max-w-56 truncate text-muted">
                    <code>{event.uid}</code>
                  </Td>
                  <Td from="sm" className="text-muted">
                    <code>{event.id}</code>
                  </Td>
                  <Td right className="text-muted">
                    <Time value={event.publishedAt} className="relative" />
                  </Td>
                </Tr>
              ))}
            </Table>
          )}
          <Pager
            previous={events?.hasPrevious && at(events.prevIterator)}
            next={events?.hasNext && at(events.iterator)}
          />
        </Card>
      </div>
      <LiveRefresh />
    </>
  );
}
