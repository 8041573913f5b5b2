import { redirect } from 'next/navigation';
import { currentActor } from './_lib/actor';

export default async function StartPage() {
  const actor = await currentActor();
  if (!actor) redirect('/sign-in');
  redirect(actor.kind === 'admin' ? '/admin' : '/portal');
}
