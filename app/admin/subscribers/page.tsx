import { Building2, Plus } from 'lucide-react';
import { readList } from '@/app/_components/console/read-list';
import { PageLinks } from '@/app/_components/console/page-links';
import { SearchBox } from '@/app/_components/console/search-box';
import {
  ButtonLink,
  Card,
  Dialog,
  EmptyState,
  Form,
  FormActions,
  Link,
  PageHeader,
  Submit,
  Table,
  Td,
  Th,
  Time,
  Tr,
} from '@/app/_components/ui';
import { adminPage } from '@/app/_lib/actor';
import { formatCount } from '@/app/_lib/format';
import { href, param, type SearchParams } from '@/app/_lib/url';
import { getSubscriberHealth } from '@/lib/operations/stats/subscriber-health';
import { listSubscribers } from '@/lib/operations/subscribers/list-subscribers';
import { addSubscriber } from './actions';
import { SubscriberFields } from './fields';
import { HealthStatus } from './health';

export const metadata = { title: 'Subscribers' };

const PATH = '/admin/subscribers';

function NewSubscriber() {
  return (
    <Dialog
      title="New subscriber"
      trigger={
        <>
          <Plus />
          New subscriber
        </>
      }
      button={{ variant: 'primary' }}
    >
      <Form action={addSubscriber}>
        <SubscriberFields />
        <FormActions>
          <Submit>Create subscriber</Submit>
        </FormActions>
      </Form>
    </Dialog>
  );
}

export default async function SubscribersPage({ searchParams }: { searchParams: Promise<SearchParams> }) {
  const { actor, can } = await adminPage();
  const query = await searchParams;
  const search = param(query.q);
  const { list, refusal } = await readList(listSubscribers(actor, { search, iterator: param(query.iterator) }), PATH);
  const healths = await getSubscriberHealth(actor, list?.data.map(({ id }) => id) ?? []);
  return (
    <>
      <PageHeader
        title="Subscribers"
        description="Your customers. Each has its own endpoints, log and portal."
        actions={can('manageSubscribers') && <NewSubscriber />}
      />
      <SearchBox path={PATH} label="Search subscribers" placeholder="Name, uid or id" value={search} />
      {refusal}
      {list && (
        <Card flush>
          {list.data.length === 0 ? (
            <EmptyState
              icon={Building2}
              title={search ? 'No subscriber matches' : 'No subscribers yet'}
              action={search && <ButtonLink href={href('/admin/search', { q: search })}>Search everything</ButtonLink>}
            >
              {!search && 'Create one here, or from your backend when a customer signs up.'}
            </EmptyState>
          ) : (
            <Table
              label="Subscribers"
              head={
                <>
                  <Th>Name</Th>
                  <Th from="lg">UID</Th>
                  <Th>Status</Th>
                  <Th from="md" right>
                    Endpoints
                  </Th>
                  <Th from="sm" right>
                    Unresolved
                  </Th>
                  <Th from="xl">Created</Th>
                  <Th from="sm" srOnly>
                    Portal
                  </Th>
                </>
              }
            >
              {list.data.map(({ id, name, uid, paused, createdAt }) => {
                const health = healths.get(id);
                return (
                  <Tr key={id}>
                    <Td fill>
                      <Link href={`${PATH}/${id}`} className="row-link font-medium">
                        {name}
                      </Link>
                    </Td>
                    <Td from="lg" className="max-w-56 truncate text-muted">
                      <code>{uid}</code>
                    </Td>
                    <Td>
                      <HealthStatus paused={paused} health={health} />
                    </Td>
                    <Td from="md" right>
                      {health?.endpoints}
                    </Td>
                    <Td from="sm" right>
                      {health?.unresolved ? (
                        <Link href={href('/admin/failures', { subscriber: id })} className="link relative">
                          {formatCount(health.unresolved)}
                        </Link>
                      ) : (
                        <span className="text-muted">0</span>
                      )}
                    </Td>
                    <Td from="xl" className="text-muted">
                      <Time value={createdAt} />
                    </Td>
                    <Td from="sm" className="py-0!">
                      <ButtonLink size="sm" href={`/portal/${id}`}>
                        Open portal
                      </ButtonLink>
                    </Td>
                  </Tr>
                );
              })}
            </Table>
          )}
          <PageLinks page={list} path={PATH} query={query} />
        </Card>
      )}
    </>
  );
}
