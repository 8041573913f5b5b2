'use server';

import { actAnonymously } from '@/app/_lib/act';
import { currentActor } from '@/app/_lib/actor';

/** Reading the actor fails while the database is away, which leaves the page as it is. The page's guard judges the actor. */
export async function refreshPage() {
  return actAnonymously(currentActor);
}
