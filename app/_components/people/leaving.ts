import { currentActor } from '@/app/_lib/actor';

/** `act`'s options for a change of role. Someone who removes themselves may no longer open the page that they are on. */
export async function afterRoleChange(user: string, role: string | null) {
  const leaving = role === null && (await currentActor())?.id === user;
  return leaving ? { redirect: '/?notice=left' } : {};
}
