import { BookOpen, SearchX } from 'lucide-react';
import { PageLinks } from '@/app/_components/console/page-links';
import { SearchBox } from '@/app/_components/console/search-box';
import { orRefusal } from '@/app/_components/deliveries/or-refusal';
import { Badge, Card, EmptyState, Link, PageHeader } from '@/app/_components/ui';
import { portalPage } from '@/app/_lib/actor';
import { href, param, type SearchParams } from '@/app/_lib/url';
import { getEventType } from '@/lib/operations/event-types/get-event-type';
import { listEventTypes } from '@/lib/operations/event-types/list-event-types';
import { type EventType, EventTypeDetail } from './event-type-detail';

export const metadata = { title: 'Event catalog' };

const groupOf = ({ groupName, name }: EventType) => groupName ?? name.split('.')[0]!;

function Index({ eventTypes, shown, place }: { eventTypes: EventType[]; shown?: EventType; place: SearchParams }) {
  return (
    <nav aria-label="Event types" className="max-h-64 overflow-y-auto p-1.5 lg:max-h-[75dvh]">
      {[...new Set(eventTypes.map(groupOf))].map((group) => (
        <div key={group} className="mb-1">
          <p className="truncate px-2.5 py-1.5 text-xs font-medium text-muted">{group}</p>
          {eventTypes
            .filter((eventType) => groupOf(eventType) === group)
            .map(({ name, deprecated }) => (
              <Link
                key={name}
                href={href('catalog', { ...place, type: name })}
                scroll={false}
                aria-current={name === shown?.name ? 'true' : undefined}
                className="flex h-8 items-center justify-between gap-2 rounded-md px-2.5 hover:bg-subtle aria-[current]:bg-accent-soft aria-[current]:text-accent-text"
              >
                <code className="truncate">{name}</code>
                {deprecated && <Badge tone="warn">Deprecated</Badge>}
              </Link>
            ))}
        </div>
      ))}
    </nav>
  );
}

export default async function Page(props: {
  params: Promise<{ subscriber: string }>;
  searchParams: Promise<SearchParams>;
}) {
  const { actor, base } = await portalPage((await props.params).subscriber);
  const query = await props.searchParams;
  const search = param(query.q)?.trim();
  const iterator = param(query.iterator);
  const names = { listedOnly: true, withSchemas: false, withExamples: false, limit: 250 };
  const { data: list } = await orRefusal(listEventTypes(actor, { ...names, search, iterator }));
  const found = list?.data ?? [];
  const empty = found.length === 0 && !search && !iterator;
  const name = param(query.type) ?? found[0]?.name;
  const { data: named } = name ? await orRefusal(getEventType(actor, name)) : {};
  // An admin can also read the types that the catalog leaves out.
  const shown = named?.listed && !named.archived ? named : undefined;
  return (
    <>
      <PageHeader
        title="Event catalog"
        description="The events that you can receive, and what each one holds."
        actions={
          !empty && (
            <SearchBox path={`${base}/catalog`} label="Search the catalog" placeholder="Search" value={search} />
          )
        }
      />
      {empty ? (
        <Card flush>
          <EmptyState icon={BookOpen} title="No event types are listed yet">
            An endpoint can still receive all events, or name types and wildcards.
          </EmptyState>
        </Card>
      ) : (
        <div className="grid items-start gap-5 lg:grid-cols-[18rem_minmax(0,1fr)]">
          {list && found.length > 0 && (
            <Card flush>
              <Index eventTypes={found} shown={shown} place={{ q: search, iterator }} />
              <PageLinks page={list} path={`${base}/catalog`} query={{ q: search }} />
            </Card>
          )}
          {shown ? (
            <EventTypeDetail eventType={shown} query={query} />
          ) : (
            <Card flush className="only:col-span-full">
              <EmptyState icon={SearchX} title="No event type matches">
                Try another name, or a word from its description.
              </EmptyState>
            </Card>
          )}
        </div>
      )}
    </>
  );
}
