import { ArrowLeft, Check, ChevronsUpDown } from 'lucide-react';
import { capitalise } from '@/app/_lib/format';
import type { Actor } from '@/lib/access/actor';
import { listOwnSubscribers } from '@/lib/operations/members/list-own-subscribers';
import { Link, Menu, MenuItem } from '../ui';

function describeAccess(actor: Actor, subscriberId: string) {
  if (actor.kind === 'member') return capitalise(actor.roles[subscriberId]!);
  if (actor.kind === 'admin')
    return `Viewing as ${[actor.role, actor.roles?.[subscriberId] ?? []].flat().join(' and ')}`;
  const readOnly = actor.kind === 'portal' && actor.capabilities.every((one) => one.startsWith('View'));
  return readOnly ? 'Read-only access' : 'Access by link';
}

/** Says whose portal this is. It opens to a member's other subscribers, and gives an admin the way back. */
export async function SubscriberSwitcher({ actor, current }: { actor: Actor; current: { id: string; name: string } }) {
  const subscribers = await listOwnSubscribers(actor);
  const summary = (
    <span className="block min-w-0 flex-1 text-left">
      <span title={current.name} className="line-clamp-3 font-semibold whitespace-normal wrap-anywhere">
        {current.name}
      </span>
      <span className="block text-xs font-normal text-muted">{describeAccess(actor, current.id)}</span>
    </span>
  );
  if (subscribers.length > 1) {
    return (
      <Menu
        label={`${current.name}: switch`}
        align="start"
        button={{ className: 'h-auto! border-line! px-2.5! py-1.5' }}
        trigger={
          <>
            {summary}
            <ChevronsUpDown className="text-muted" />
          </>
        }
      >
        {subscribers.map(({ id, name }) => (
          <MenuItem key={id} href={`/portal/${id}`}>
            <span className="flex-1 truncate">{name}</span>
            {id === current.id && <Check />}
          </MenuItem>
        ))}
      </Menu>
    );
  }
  return (
    <div className="rounded-md border bg-surface shadow-card">
      <div className="px-2.5 py-1.5">{summary}</div>
      {actor.kind === 'admin' && (
        <Link
          href="/admin/subscribers"
          className="flex h-8 items-center gap-1.5 border-t px-2.5 text-xs font-medium text-accent-text"
        >
          <ArrowLeft className="size-3.5" />
          Back to the console
        </Link>
      )}
    </div>
  );
}
