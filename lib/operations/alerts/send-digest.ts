import { query, sql } from '@/lib/db/client';
import { oneAtATime } from '@/lib/db/one-at-a-time';
import { ago, DAY, HOUR } from '../retention/periods';
import { mailAdmins, overview } from './admin-mail';
import { exhaustedIn, takeItems } from './items';
import { deliveries, isOperational, utc } from './wording';

/** At most daily. It gathers for an hour first, so that it shows an incident and not only its first failure. */
export function sendDigest() {
  return oneAtATime('digest', async () => {
    const [due] = await query<{ since: Date }>(sql`
      update hookwell.install set digest_sent_at = now()
      from (select min(first_at) as since from hookwell.alert_item where digest and told_at is null) untold
      where since < ${ago(HOUR)} and (digest_sent_at is null or digest_sent_at < ${ago(DAY)})
      returning since`);
    const taken = due ? await takeItems(sql`digest`) : [];
    // The first release counted operational webhooks for the digest too.
    const items = taken.filter(({ subscriberId }) => !isOperational(subscriberId));
    if (!due || items.length === 0) return;
    const { subscribers, blocks } = overview(items);
    await mailAdmins({
      kind: 'digest',
      subject: `Webhook digest: ${deliveries(exhaustedIn(items))} failed for ${subscribers}`,
      blocks: [`These ran out of retries since ${utc(due.since)}. Some may have been recovered already.`, ...blocks],
    });
  });
}
