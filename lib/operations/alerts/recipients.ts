import { sql } from '@/lib/db/client';

/** The alert addresses and the owners of the subscriber `s`. */
export const RECIPIENTS = sql`s.alert_emails || array(
  select p.email from hookwell.membership m join hookwell.person p on p.id = m.user_id
  where m.subscriber_id = s.id and m.role = 'owner' order by 1)`;
