import { Ban, CirclePause, CirclePlay, Ellipsis, Pencil, Power, Trash2 } from 'lucide-react';
import { notFound } from 'next/navigation';
import { Copyable, Menu, MenuItem, MenuSeparator, PageHeader, Tabs } from '@/app/_components/ui';
import { orNotFound } from '@/app/_lib/actor';
import type { SearchParams } from '@/app/_lib/url';
import { getEndpoint } from '@/lib/operations/endpoints/get-endpoint';
import { disable, enable, remove, setPaused } from './actions';
import { EndpointStatus } from './endpoint-status';
import { Overview } from './overview/overview';
import type { Scope, SectionProps } from './scope';
import { Filters } from './settings/filters';
import { Settings } from './settings/settings';
import { Signing } from './signing/signing';
import { nameOf, refOf } from './target';

const SECTIONS = [
  { slug: '', label: 'Overview', needs: 'read', Section: Overview },
  { slug: '/signing', label: 'Signing', needs: 'read', Section: Signing },
  { slug: '/filters', label: 'Filters', needs: 'manageEndpoints', Section: Filters },
  { slug: '/settings', label: 'Settings', needs: 'manageEndpoints', Section: Settings },
] as const;

const DISABLE = {
  title: 'Disable this endpoint?',
  description:
    'Waiting and new deliveries are skipped. You can recover them after enabling it again. To hold them instead, pause it.',
  label: 'Disable endpoint',
  danger: true,
};

const DELETE = {
  title: 'Delete this endpoint?',
  description: 'Its secrets are erased, and its undelivered events can never be sent to it. Its log stays.',
  label: 'Delete endpoint',
  danger: true,
};

function Manage({ scope, endpoint, path }: SectionProps) {
  const ref = refOf(endpoint);
  const trigger = (
    <>
      <span className="max-sm:hidden">Manage</span>
      <Ellipsis />
    </>
  );
  return (
    <Menu label="Manage endpoint" trigger={trigger} button={{ size: 'sm' }}>
      <MenuItem href={`${path}/settings`}>
        <Pencil />
        Edit
      </MenuItem>
      <MenuItem action={setPaused.bind(null, ref, !endpoint.paused)}>
        {endpoint.paused ? <CirclePlay /> : <CirclePause />}
        {endpoint.paused ? 'Resume' : 'Pause'}
      </MenuItem>
      {endpoint.disabled ? (
        <MenuItem action={enable.bind(null, ref, path)}>
          <Power />
          Enable
        </MenuItem>
      ) : (
        <MenuItem action={disable.bind(null, ref)} confirm={DISABLE}>
          <Ban />
          Disable
        </MenuItem>
      )}
      <MenuSeparator />
      <MenuItem danger action={remove.bind(null, ref, scope.list)} confirm={DELETE}>
        <Trash2 />
        Delete
      </MenuItem>
    </Menu>
  );
}

export interface EndpointParams {
  endpoint: string;
  section?: string[];
}

export async function EndpointPage(props: { scope: Scope; params: EndpointParams; query: SearchParams }) {
  const { scope, params, query } = props;
  const sections = SECTIONS.filter(({ needs }) => scope.can(needs));
  const current = sections.find(({ slug }) => slug === ['', ...(params.section ?? [])].join('/')) ?? notFound();
  const ref = { subscriber: scope.subscriber.id, endpoint: params.endpoint };
  const endpoint = await orNotFound(getEndpoint(scope.actor, ref));
  const section = { scope, endpoint, query, path: `${scope.list}/${endpoint.id}` };
  return (
    <>
      <PageHeader
        title={nameOf(endpoint)}
        back={{ href: scope.list, label: scope.title }}
        status={<EndpointStatus endpoint={endpoint} pausedByPublisher={scope.pausedByPublisher} />}
        description={<Copyable value={endpoint.address} label="Copy URL" />}
      />
      <div className="flex items-start justify-between gap-2 shadow-[inset_0_-1px_var(--line)]">
        <Tabs
          label="Endpoint"
          tabs={sections.map(({ slug, label }) => ({
            label,
            href: section.path + slug,
            current: slug === current.slug,
          }))}
        />
        {scope.can('manageEndpoints') && <Manage {...section} />}
      </div>
      <current.Section {...section} />
    </>
  );
}
