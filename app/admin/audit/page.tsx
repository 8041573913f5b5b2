import { ScrollText } from 'lucide-react';
import { readList } from '@/app/_components/console/read-list';
import { PageLinks } from '@/app/_components/console/page-links';
import { FilterChoice, FilterText } from '@/app/_components/filters/controls';
import { FilterScope } from '@/app/_components/filters/filter-scope';
import { ButtonLink, Card, EmptyState, Link, PageHeader, Table, Td, Th, Time, Tr } from '@/app/_components/ui';
import { adminPage } from '@/app/_lib/actor';
import { href, param, type SearchParams } from '@/app/_lib/url';
import { inWords } from '@/app/_lib/words';
import { parseDuration } from '@/lib/duration';
import { listAudit, listAuditActions } from '@/lib/operations/audit/list-audit';
import { Detail } from './detail';

export const metadata = { title: 'Audit log' };

const PATH = '/admin/audit';

const SPANS = { '1h': 'Last hour', '24h': 'Last 24 hours', '7d': 'Last 7 days', '30d': 'Last 30 days' };

const ACTOR_KINDS: Record<string, string> = {
  admin: 'Admin',
  member: 'Member',
  apiKey: 'API key',
  portal: 'Portal link',
  system: 'System',
};

function startOf(span = '') {
  const ms = parseDuration(span);
  return ms ? new Date(Date.now() - ms) : undefined;
}

export default async function AuditPage({ searchParams }: { searchParams: Promise<SearchParams> }) {
  const { actor } = await adminPage();
  const query = await searchParams;
  const [action, who, about, last] = ['action', 'actor', 'about', 'last'].map(
    (name) => param(query[name])?.trim() || undefined,
  );
  const input = { action, actor: who, about, since: startOf(last), iterator: param(query.iterator) };
  const [{ list, refusal }, actions] = await Promise.all([
    readList(listAudit(actor, input), PATH),
    listAuditActions(actor),
  ]);
  const filtered = Boolean(action ?? who ?? about ?? last);
  return (
    <>
      <PageHeader title="Audit log" description="Who changed, revealed or resent what." />
      <FilterScope path={PATH} applied={{ action, last: input.since && last, actor: who, about }}>
        <div role="search" className="grid grid-cols-2 gap-2 lg:flex lg:*:max-w-60">
          <FilterChoice name="action" label="Action" options={actions.map((name) => [name, inWords(name)])} />
          <FilterChoice name="last" label="Time" options={Object.entries(SPANS)} />
          <FilterText name="actor" label="Who" placeholder="Email or key name" />
          <FilterText name="about" label="About" placeholder="Id, uid or key name" />
          {filtered && (
            <ButtonLink variant="ghost" href={PATH}>
              Clear
            </ButtonLink>
          )}
        </div>
      </FilterScope>
      {refusal}
      {list && (
        <Card flush>
          {list.data.length === 0 ? (
            <EmptyState icon={ScrollText} title={filtered ? 'No entries match' : 'Nothing has been changed yet'}>
              {filtered ? 'Try fewer filters.' : 'Each change appears here, with who made it.'}
            </EmptyState>
          ) : (
            <Table
              label="Audit log"
              head={
                <>
                  <Th>What</Th>
                  <Th from="lg">Subscriber</Th>
                  <Th from="sm">Who</Th>
                  <Th right>When</Th>
                </>
              }
            >
              {list.data.map((entry) => (
                <Tr key={entry.id} className="align-top">
                  <Td className="w-full whitespace-normal! wrap-anywhere">
                    <span className="mr-2 font-medium">{inWords(entry.action)}</span>
                    {entry.targetId && (
                      <Link
                        href={href(PATH, { about: entry.targetId })}
                        className="text-muted hover:underline max-sm:block"
                      >
                        <code>{entry.targetId}</code>
                      </Link>
                    )}
                    <Detail detail={entry.detail} />
                    <p className="text-xs text-muted sm:hidden">By {entry.actorLabel}</p>
                  </Td>
                  <Td from="lg" className="max-w-48 truncate">
                    {entry.subscriberName ? (
                      <Link href={href(PATH, { about: entry.subscriberId })} className="hover:underline">
                        {entry.subscriberName}
                      </Link>
                    ) : (
                      <span className="text-muted">{entry.subscriberId ? 'Deleted' : '–'}</span>
                    )}
                  </Td>
                  <Td from="sm" className="max-w-56 truncate">
                    <Link href={href(PATH, { actor: entry.actorId })} className="hover:underline">
                      {entry.actorLabel}
                    </Link>
                    <p className="text-xs text-muted">{ACTOR_KINDS[entry.actorKind]}</p>
                  </Td>
                  <Td right className="text-muted">
                    <Time value={entry.createdAt} />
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
