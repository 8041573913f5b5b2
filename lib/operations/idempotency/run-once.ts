import { setTimeout as sleep } from 'node:timers/promises';
import type { Actor } from '@/lib/access/actor';
import { query, sql, transaction } from '@/lib/db/client';
import { seal, unseal } from '@/lib/encryption';
import { fingerprint, idempotencyKey, KEY_LIFETIME, keyReused } from '@/lib/engine/idempotency';
import { HookwellError } from '@/lib/errors';

interface Request {
  method: string;
  path: string;
  key: string;
  /** All else that decides the request's effect. */
  content: Uint8Array;
}

/** A key without an answer is claimed by a request at work, which renews it. A dead process's claim lapses. */
const CLAIM_LIFETIME = sql`interval '15 seconds'`;
const RENEW_EVERY_MS = 3000;
const LONGEST_WAIT_MS = 30_000;

interface Kept {
  sealed: string | null;
  sameContent: boolean;
}

const keptSql = (key: Buffer, print: Buffer) => sql`
  select sealed_answer as sealed, fingerprint = ${print} as "sameContent" from hookwell.idempotency_key where key = ${key}`;

const unanswered = (key: Buffer) => sql`key = ${key} and sealed_answer is null`;

const stillRunning = () =>
  new HookwellError('unavailable', 'An earlier request with this idempotency-key has not finished. Try again.');

function answerOf({ sealed, sameContent }: Kept) {
  if (!sameContent) throw keyReused();
  return JSON.parse(unseal(sealed!));
}

/** Claims the key, or gives the answer that it has. A racing repeat waits for either, and holds no connection meanwhile. */
async function claim(key: Buffer, print: Buffer) {
  const deadline = Date.now() + LONGEST_WAIT_MS;
  for (let pause = 10; Date.now() < deadline; pause = Math.min(pause * 2, 500)) {
    const claimed = await query(sql`
      insert into hookwell.idempotency_key as kept (key, fingerprint) values (${key}, ${print})
      on conflict (key) do update set fingerprint = excluded.fingerprint, sealed_answer = null, created_at = now()
      where kept.created_at < now() - case when kept.sealed_answer is null then ${CLAIM_LIFETIME} else ${KEY_LIFETIME} end
      returning 1`);
    if (claimed.length > 0) return undefined;
    const [kept] = await query<Kept>(keptSql(key, print));
    if (kept?.sealed) return kept;
    await sleep(pause);
  }
  throw stillRunning();
}

async function whileRenewing<T>(key: Buffer, work: () => Promise<T>) {
  const renew = sql`update hookwell.idempotency_key set created_at = now() where ${unanswered(key)}`;
  // If renewing fails, the claim lapses, which `runOnce` allows for.
  const timer = setInterval(() => query(renew).catch(() => {}), RENEW_EVERY_MS);
  return work().finally(() => clearInterval(timer));
}

/**
 * Gives the answer that is kept for the request's key, or else runs `prepare` and then `finish`, whose answer is kept in
 * the same commit as its effect. `prepare` runs outside that transaction, so it may take long and count against a rate
 * limit. It must be safe to run again, as it is after a failure.
 */
export async function runOnce<Prepared, Answer>(
  actor: Actor,
  request: Request,
  prepare: () => Promise<Prepared>,
  finish: (prepared: Prepared) => Promise<Answer>,
): Promise<Answer> {
  const key = Buffer.from(idempotencyKey(actor, request.method, request.path, request.key), 'hex');
  const print = Buffer.from(fingerprint(request.content), 'hex');
  const earlier = await claim(key, print);
  if (earlier) return answerOf(earlier);
  try {
    const prepared = await whileRenewing(key, prepare);
    return await transaction(async () => {
      // Should the claim have lapsed and gone to a repeat, this lock lets only one of the two finish.
      const [kept] = await query<Kept>(sql`${keptSql(key, print)} for update`);
      if (kept?.sealed) return answerOf(kept);
      if (!kept?.sameContent) throw stillRunning();
      const answer = await finish(prepared);
      const sealed = seal(JSON.stringify(answer));
      await query(sql`update hookwell.idempotency_key set sealed_answer = ${sealed} where key = ${key}`);
      return answer;
    });
  } catch (error) {
    // Only successes are kept. A claim that cannot be deleted now lapses.
    await query(sql`delete from hookwell.idempotency_key where ${unanswered(key)}`).catch(() => {});
    throw error;
  }
}
