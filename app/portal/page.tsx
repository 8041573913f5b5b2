import { redirect } from 'next/navigation';
import { AccountMenu } from '@/app/_components/shell/account-menu';
import { Panel } from '@/app/_components/shell/panel';
import { ButtonLink } from '@/app/_components/ui';
import { signedInActor } from '@/app/_lib/actor';
import { listOwnSubscribers } from '@/lib/operations/members/list-own-subscribers';

export const metadata = { title: 'Choose an organisation' };

export default async function ChooseSubscriberPage() {
  const actor = await signedInActor();
  if (actor.kind === 'admin') redirect('/admin/subscribers');
  const subscribers = await listOwnSubscribers(actor);
  if (subscribers.length === 1) redirect(`/portal/${subscribers[0]!.id}`);
  return (
    <Panel
      title="Choose an organisation"
      description={subscribers.length ? undefined : 'You do not belong to any. Ask an owner to invite you.'}
      footer={<AccountMenu />}
    >
      {subscribers.map(({ id, name }) => (
        <ButtonLink key={id} size="lg" href={`/portal/${id}`} className="-mt-2">
          <span className="truncate">{name}</span>
        </ButtonLink>
      ))}
    </Panel>
  );
}
