'use server';

import { act } from '@/app/_lib/act';
import { text } from '@/app/_lib/form-data';
import { createApiKey } from '@/lib/operations/api-keys/create-api-key';
import { revokeApiKey } from '@/lib/operations/api-keys/revoke-api-key';

export async function createKey(form: FormData) {
  const input = { name: text(form, 'name'), scope: text(form, 'scope') as 'full' | 'publish' };
  return act((actor) => createApiKey(actor, input), { reply: ({ token }) => token });
}

export async function revokeKey(id: string) {
  return act((actor) => revokeApiKey(actor, id), { success: 'API key revoked' });
}
