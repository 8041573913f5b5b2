import { redirect } from 'next/navigation';
import type { Actor } from '@/lib/access/actor';
import { reachSubscriber } from '@/lib/access/reach';
import { isHookwellError } from '@/lib/errors';
import { currentActor } from './_lib/actor';
import { addressIn, subscriberAt } from './_lib/portal-address';
import { href, localPath, param, type SearchParams } from './_lib/url';

async function mayOpen(actor: Actor, page: string) {
  if (page.startsWith('/admin')) return actor.kind === 'admin';
  const address = addressIn(page);
  if (!address) return true;
  try {
    return Boolean(await reachSubscriber(actor, 'read', subscriberAt(address)));
  } catch (error) {
    if (isHookwellError(error, 'not_found')) return false;
    throw error;
  }
}

/** Every sign-in ends here, since the page that was asked for (`to`) may be left over from someone else. */
export default async function StartPage({ searchParams }: { searchParams: Promise<SearchParams> }) {
  const query = await searchParams;
  const actor = await currentActor();
  if (!actor) redirect(href('/sign-in', { notice: param(query.notice) }));
  const to = localPath(param(query.to));
  if (to !== '/' && (await mayOpen(actor, to))) redirect(to);
  redirect(actor.kind === 'admin' ? '/admin' : '/portal');
}
