import type { Actor } from '@/lib/access/actor';
import { authorize } from '@/lib/access/permissions';
import { query, sql } from '@/lib/db/client';
import { foldTallies } from '@/lib/engine/summaries';
import type { Cause } from '@/lib/outbound/causes';

const SENDER_CAUSES: Cause[] = ['internal', 'proxy_unreachable', 'proxy_refused'];

/** Fewer subscribers than this may well fail together by chance. */
export const MANY_SUBSCRIBERS = 3;

interface Evidence {
  /** Enabled endpoints that were sent something in this hour or the last. */
  active: number;
  /** Those of them whose latest attempts have all failed. */
  failing: number;
  failingSubscribers: number;
  /** The cause that more than half of the failing share, if there is one. */
  cause: Cause | null;
}

function verdictOf({ active, failing, failingSubscribers, cause }: Evidence) {
  if (failing === 0) return 'none';
  if (cause && SENDER_CAUSES.includes(cause)) return 'sender';
  if (failingSubscribers >= MANY_SUBSCRIBERS && failing > active / 2) return 'widespread';
  return failing < active ? 'receivers' : 'unclear';
}

/** Is it us or them? Endpoints of unrelated subscribers seldom break at once, so that points to the sender. */
export async function diagnoseFailures(actor: Actor) {
  authorize(actor, 'readAll');
  await foldTallies();
  const [evidence] = await query<Evidence>(sql`
    with active as (
      select e.subscriber_id, failing_since, last_cause
      from hookwell.endpoint e join hookwell.subscriber s on s.id = e.subscriber_id
      where e.deleted_at is null and s.deleted_at is null and e.disabled_reason is null and e.id in (
        select endpoint_id from hookwell.attempt_summary where span = 'hour' and starts_at > now() - interval '2 hours')
    ), failing as (select * from active where failing_since is not null)
    select (select count(*) from active)::int as active, count(*)::int as failing,
      count(distinct subscriber_id)::int as "failingSubscribers",
      (select last_cause from failing group by 1 having count(*) * 2 > (select count(*) from failing)) as cause
    from failing`);
  return { ...evidence!, verdict: verdictOf(evidence!) };
}

export type Diagnosis = Awaited<ReturnType<typeof diagnoseFailures>>;
