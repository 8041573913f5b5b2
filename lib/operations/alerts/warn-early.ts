import { query, sql } from '@/lib/db/client';
import { oneAtATime } from '@/lib/db/one-at-a-time';
import { idFloor } from '@/lib/ids';
import { isWidespread, readSpread, type Spread } from '../failures/spread';
import { ago, DAY, HOUR, MINUTE } from '../retention/periods';
import { mailAdmins, REVIEW_FAILURES } from './admin-mail';
import { counted, whatHappened } from './wording';

const WARN_AFTER_MS = 15 * MINUTE;

/** The live endpoints `e` whose present trouble, if they have any, nobody has been told of. */
const unwarned = sql`e.disabled_reason is null and e.deleted_at is null
  and (e.warned_at is null or e.warned_at < e.failing_since)
  and exists (select from hookwell.subscriber where id = e.subscriber_id and deleted_at is null)`;

const overdue = sql`e.failing_since < ${ago(WARN_AFTER_MS)} and ${unwarned}`;

/** Once for each outage, and daily while it lasts. */
async function reportOutage({ active, failing, failingSubscribers, cause }: Spread) {
  const [news] = await query(sql`
    update hookwell.install set outage_alerted_at = now()
    where (outage_alerted_at > ${ago(DAY)} and outage_seen_at > ${ago(HOUR)}) is not true returning 1`);
  await query(sql`update hookwell.install set outage_seen_at = now()`);
  if (!news) return;
  await mailAdmins({
    kind: 'outage',
    subject: `Webhooks are failing for ${counted(failingSubscribers, 'subscriber')} at once`,
    blocks: [
      `${failing} of the ${counted(active, 'endpoint')} in use have begun to fail, so the fault is probably yours. ` +
        'Check the network, DNS, any outbound proxy, and recent changes to payloads.',
      ...(cause ? [`The commonest cause: ${whatHappened(cause)}`] : []),
      REVIEW_FAILURES,
      'Early warnings to subscribers are held back while this lasts. They still hear when a delivery runs out of ' +
        'retries. Pausing all sending in the console’s settings keeps retries from being spent.',
    ],
  });
}

/** Writes a `failing` notice for each endpoint that has only failed for 15 minutes, unless most others fail too. */
export function warnEarly() {
  return oneAtATime('warnings', async () => {
    const [install] = await query<{ outageSeenAt: Date | null }>(sql`
      select outage_seen_at as "outageSeenAt" from hookwell.install
      where exists (select from hookwell.endpoint e where ${overdue})`);
    if (!install) return;
    // Endpoints that have long been failing were warned, so they count on neither side.
    const spread = await readSpread(unwarned);
    if (isWidespread(spread)) return reportOutage(spread);

    // After an outage, an endpoint that only awaits its next retry has done nothing wrong.
    const since = idFloor('atmpt', install.outageSeenAt ?? 0);
    await query(sql`
      with due as (
        select e.id, latest.event_id from hookwell.endpoint e, lateral (
          select event_id from hookwell.attempt where endpoint_id = e.id and id > ${since} and cause is not null
          order by id desc limit 1) latest
        where ${overdue} for no key update of e skip locked
      ),
      warned as (
        update hookwell.endpoint e set warned_at = now() from due where e.id = due.id
        returning e.subscriber_id, e.id, due.event_id, e.last_cause
      )
      insert into hookwell.notice (kind, subscriber_id, endpoint_id, event_id, cause)
      select 'failing', * from warned`);
  });
}
