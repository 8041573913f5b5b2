import { Plus, ShieldCheck, Tags } from 'lucide-react';
import { readList } from '@/app/_components/console/read-list';
import { PageLinks } from '@/app/_components/console/page-links';
import { SearchBox } from '@/app/_components/console/search-box';
import { Badge, ButtonLink, Card, EmptyState, Link, PageHeader, Table, Td, Th, Tr } from '@/app/_components/ui';
import { adminPage } from '@/app/_lib/actor';
import { param, type SearchParams } from '@/app/_lib/url';
import { listEventTypes } from '@/lib/operations/event-types/list-event-types';
import { eventTypeHref } from './paths';
import { EventTypeStatus } from './status';

export const metadata = { title: 'Event types' };

const PATH = '/admin/event-types';

export default async function EventTypesPage({ searchParams }: { searchParams: Promise<SearchParams> }) {
  const { actor, can } = await adminPage();
  const query = await searchParams;
  const search = param(query.q);
  const input = { search, includeArchived: true, limit: 100, iterator: param(query.iterator) };
  const { list, refusal } = await readList(listEventTypes(actor, input), PATH);
  return (
    <>
      <PageHeader
        title="Event types"
        description="A type that you publish without creating it appears here unlisted. List it to put it in the subscribers’ catalog."
        actions={
          can('manageEventTypes') && (
            <ButtonLink variant="primary" href={`${PATH}/new`}>
              <Plus />
              New event type
            </ButtonLink>
          )
        }
      />
      <SearchBox path={PATH} label="Search event types" placeholder="Name or description" value={search} />
      {refusal}
      {list && (
        <Card flush>
          {list.data.length === 0 ? (
            <EmptyState icon={Tags} title={search ? 'No event type matches' : 'No event types yet'}>
              {!search && 'Describe the events that you send, so that subscribers can choose among them.'}
            </EmptyState>
          ) : (
            <Table
              label="Event types"
              head={
                <>
                  <Th>Name</Th>
                  <Th from="lg">Group</Th>
                  <Th from="sm">Schema</Th>
                  <Th>Status</Th>
                </>
              }
            >
              {list.data.map((type) => (
                <Tr key={type.name}>
                  <Td fill>
                    <Link href={eventTypeHref(type.name)} className="row-link font-medium">
                      <code>{type.name}</code>
                    </Link>
                    <p className="text-xs text-muted">{type.description}</p>
                  </Td>
                  <Td from="lg" className="max-w-48 truncate text-muted">
                    {type.groupName}
                  </Td>
                  <Td from="sm">
                    {type.validatePayloads ? (
                      <Badge tone="info" icon={ShieldCheck}>
                        Validated
                      </Badge>
                    ) : (
                      <span className="text-muted">{type.schemas ? 'Described' : 'None'}</span>
                    )}
                  </Td>
                  <Td>
                    <EventTypeStatus eventType={type} />
                  </Td>
                </Tr>
              ))}
            </Table>
          )}
          <PageLinks page={list} path={PATH} query={query} />
        </Card>
      )}
    </>
  );
}
