import { Building2, KeyRound, type LucideIcon, RotateCcw, SearchX, Send, Tags, User, Webhook, Zap } from 'lucide-react';
import { redirect } from 'next/navigation';
import { endpointHref, eventHref, openKey } from '@/app/_components/deliveries/links';
import { Card, EmptyState, Link, PageHeader } from '@/app/_components/ui';
import { href, param, type SearchParams } from '@/app/_lib/url';
import type { Actor } from '@/lib/access/actor';
import { type Hit, HITS_PER_KIND, search } from '@/lib/operations/search/search';
import { readList } from './read-list';
import { SearchBox } from './search-box';

const KINDS: Record<Hit['kind'], { title: string; icon: LucideIcon; href(hit: Hit, base: string): string }> = {
  subscriber: { title: 'Subscribers', icon: Building2, href: ({ id }) => `/admin/subscribers/${id}` },
  endpoint: {
    title: 'Endpoints',
    icon: Webhook,
    href: (hit) => endpointHref({ subscriberId: hit.subscriberId!, endpointId: hit.id }),
  },
  event: { title: 'Events', icon: Zap, href: (hit) => eventHref(hit.subscriberId!, hit.id) },
  attempt: {
    title: 'Attempts',
    icon: Send,
    href: (hit, base) =>
      href(`${base}/deliveries`, {
        q: hit.eventId,
        open: openKey({ subscriberId: hit.subscriberId!, eventId: hit.eventId!, endpointId: hit.endpointId! }),
      }),
  },
  recovery: { title: 'Recoveries', icon: RotateCcw, href: ({ id }, base) => `${base}/recoveries/${id}` },
  eventType: {
    title: 'Event types',
    icon: Tags,
    href: ({ id }, base) =>
      base === '/admin' ? href('/admin/event-types/edit', { name: id }) : href(`${base}/catalog`, { type: id }),
  },
  member: { title: 'Members', icon: User, href: (hit) => `/admin/subscribers/${hit.subscriberId}` },
  apiKey: { title: 'API keys', icon: KeyRound, href: () => '/admin/api-keys' },
};

function HitList({ kind, hits, base }: { kind: Hit['kind']; hits: Hit[]; base: string }) {
  const { title, icon: Icon, href: hrefOf } = KINDS[kind];
  const showOwner = base === '/admin' && kind !== 'subscriber';
  return (
    <Card
      flush
      title={title}
      description={hits.length === HITS_PER_KIND && `The first ${HITS_PER_KIND}. Type more to narrow them.`}
    >
      <ul className="divide-y">
        {hits.map((hit) => (
          <li key={hit.id + hit.subscriberId} className="relative flex items-center gap-3 px-4 py-2.5 hover:bg-canvas">
            <Icon className="text-muted" />
            <div className="min-w-0 flex-1 *:block *:truncate">
              <Link href={hrefOf(hit, base)} className="row-link font-medium">
                {hit.title}
              </Link>
              <span className="text-xs text-muted">
                {[showOwner && hit.subscriberName, hit.detail].filter(Boolean).join(' · ')}
              </span>
            </div>
            {hit.id !== hit.title && <code className="text-muted max-lg:hidden">{hit.id}</code>}
          </li>
        ))}
      </ul>
    </Card>
  );
}

interface Props {
  actor: Actor;
  base: string;
  /** Without it, the whole install is searched. */
  subscriber?: string;
  query: SearchParams;
}

/** The search page of the console and of the portal. A single hit opens at once. */
export async function SearchResults({ actor, base, subscriber, query }: Props) {
  const q = param(query.q)?.trim() ?? '';
  const path = `${base}/search`;
  const { list: hits, refusal } = await readList(search(actor, subscriber, { q }), path);
  if (hits?.length === 1) redirect(KINDS[hits[0]!.kind].href(hits[0]!, base));
  return (
    <div className="flex max-w-4xl flex-col gap-5">
      <PageHeader title="Search" />
      <SearchBox path={path} label="Search" placeholder="Any id, uid, tag, name or URL" value={q} waitsForEnter />
      {refusal}
      {hits?.length === 0 && q && (
        <Card flush>
          <EmptyState icon={SearchX} title="Nothing matches">
            Ids, event IDs and tags must match in full; names and URLs may match in part. Old events are deleted in
            time.
          </EmptyState>
        </Card>
      )}
      {[...new Set(hits?.map(({ kind }) => kind))].map((kind) => (
        <HitList key={kind} kind={kind} base={base} hits={hits!.filter((hit) => hit.kind === kind)} />
      ))}
    </div>
  );
}
