import type { Actor } from '@/lib/access/actor';
import { query, sql, transaction } from '@/lib/db/client';
import { seal, unseal } from '@/lib/encryption';
import { fingerprint, idempotencyKey, KEY_LIFETIME, keyReused } from '@/lib/engine/idempotency';

interface Request {
  method: string;
  path: string;
  key: string;
  /** All else that decides the request's effect. */
  content: Uint8Array;
}

/**
 * Runs `work` and keeps its answer in the same commit, or gives the answer that is kept. A racing repeat waits on
 * the key's row until the first has committed, and takes its place if it fails.
 */
export function runOnce<Answer>(actor: Actor, request: Request, work: () => Promise<Answer>) {
  const key = Buffer.from(idempotencyKey(actor, request.method, request.path, request.key), 'hex');
  const print = Buffer.from(fingerprint(request.content), 'hex');
  return transaction(async (): Promise<Answer> => {
    const taken = await query(sql`
      insert into hookwell.idempotency_key as kept (key, fingerprint) values (${key}, ${print})
      on conflict (key) do update set fingerprint = excluded.fingerprint, sealed_answer = null, created_at = now()
      where kept.created_at < now() - ${KEY_LIFETIME}
      returning 1`);
    if (taken.length > 0) {
      const answer = await work();
      const sealed = seal(JSON.stringify(answer));
      await query(sql`update hookwell.idempotency_key set sealed_answer = ${sealed} where key = ${key}`);
      return answer;
    }
    const [kept] = await query<{ sealed: string }>(sql`
      select sealed_answer as sealed from hookwell.idempotency_key where key = ${key} and fingerprint = ${print}`);
    if (!kept) throw keyReused();
    return JSON.parse(unseal(kept.sealed));
  });
}
