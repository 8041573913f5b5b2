import { config } from '@/lib/config';
import { query, sql } from '@/lib/db/client';
import { oneAtATime } from '@/lib/db/one-at-a-time';
import { idFloor, SYSTEM_SUBSCRIBER_ID } from '@/lib/ids';
import { readBranding } from '@/lib/mail/branding';
import { queueMail } from '@/lib/mail/queue-mail';
import { ago, DAY, HOUR } from '../retention/periods';
import { adminAddresses, mailAdmins, overview } from './admin-mail';
import { countNotices, groupItems, takeItems } from './items';
import { RECIPIENTS } from './recipients';
import { subscriberMail } from './subscriber-mail';
import { isOperational } from './wording';

const PAGE = 50;

/** How many subscribers without an address of their own get a mail each, in an hour. The others share one. */
const ADMIN_MAILS_AN_HOUR = 10;

interface Due {
  id: string;
  to: string[];
}

/** More exhausted deliveries of an endpoint that people heard about in the last day, and that has not recovered since. */
const isRepeat = sql`i.kind = 'exhausted' and coalesce((
  select kind = 'exhausted' from hookwell.alert_item
  where subscriber_id = i.subscriber_id and endpoint_id = i.endpoint_id and not digest
    and kind in ('exhausted', 'recovered') and told_at > ${ago(DAY)}
  order by last_at desc limit 1), false)`;

const dueSubscribers = () =>
  query<Due>(sql`
    select s.id, ${RECIPIENTS} as "to"
    from hookwell.subscriber s
    where s.deleted_at is null and s.id in (
      select s.id from hookwell.alert_item i join hookwell.subscriber s on s.id = i.subscriber_id
      where i.told_at is null and not i.digest and i.first_at <= ${ago(config().ALERT_DELAY)}
        and case when s.alerted_at > ${ago(HOUR)} then false
          when s.alerted_at > ${ago(DAY)} then not (${isRepeat}) else true end)
    order by s.alerted_at nulls first`);

async function take(due: Due[]) {
  const ids = due.map(({ id }) => id);
  await query(sql`update hookwell.subscriber set alerted_at = now() where id = any(${ids})`);
  return takeItems(sql`not digest and subscriber_id = any(${ids})`);
}

async function mailEach(due: Due[]) {
  if (due.length === 0) return;
  const { name: publisher } = await readBranding();
  for (const items of groupItems(await take(due), 'subscriberId')) {
    const { to } = due.find(({ id }) => id === items[0].subscriberId)!;
    const mail = { kind: 'alert', ...subscriberMail(items, { publisher, toAdmins: to.length === 0 }) };
    await (to.length ? queueMail({ ...mail, to }) : mailAdmins(mail));
  }
}

async function tellAdminsInstead(due: Due[]) {
  if (due.length === 0) return;
  const [lately] = await query<{ single: number; shared: number }>(sql`
    select count(subscriber_id)::int as single, (count(*) - count(subscriber_id))::int as shared from hookwell.mail
    where id > ${idFloor('mail', Date.now() - HOUR)} and created_at > ${ago(HOUR)}
      and subscriber_id is distinct from ${SYSTEM_SUBSCRIBER_ID} and kind = 'alert' and recipients <@ ${await adminAddresses()}::text[]`);
  if (lately!.single + due.length <= ADMIN_MAILS_AN_HOUR) return mailEach(due);
  if (lately!.shared > 0) return;
  const { subscribers, blocks } = overview(await take(due));
  await mailAdmins({
    kind: 'alert',
    subject: `Webhook alerts for ${subscribers}`,
    blocks: ['These subscribers have no owner or alert address, so they have not been told.', ...blocks],
  });
}

/** Counts the notices, then mails each subscriber whose alert is due. One commit marks the items and queues their mail. */
export function sendAlerts() {
  return oneAtATime('alerts', async () => {
    if (await countNotices()) return true;
    const due = await dueSubscribers();
    const hasOwnMail = ({ id, to }: Due) => to.length > 0 || isOperational(id);
    const reachable = due.filter(hasOwnMail);
    await mailEach(reachable.slice(0, PAGE));
    await tellAdminsInstead(due.filter((subscriber) => !hasOwnMail(subscriber)));
    return reachable.length > PAGE;
  });
}
