import { db } from '@/lib/db/client';
import type { Block } from '@/lib/mail/layout';
import { type NewMail, queueMail } from '@/lib/mail/queue-mail';
import { exhaustedIn, groupItems, type Item } from './items';
import { causesOf, counted, deadline, deliveries, headline, listed, recoverPath } from './wording';

export async function adminAddresses() {
  const where = { adminRole: { not: null } };
  const admins = await db().user.findMany({ where, select: { email: true }, orderBy: { email: 'asc' } });
  return admins.map(({ email }) => email);
}

/** Before the first admin there is nobody to tell. */
export async function mailAdmins(mail: Omit<NewMail, 'to'>) {
  const to = await adminAddresses();
  if (to.length > 0) await queueMail({ ...mail, to });
}

export const REVIEW_FAILURES: Block = { button: 'Review the failures', url: '/admin/failures' };

function subscriberBox(items: [Item, ...Item[]]): Block {
  const { subscriberId, subscriberName } = items[0];
  const failed = exhaustedIn(items);
  const names = [...new Set(items.map(({ endpointName }) => endpointName))];
  const news = items.filter(({ kind }) => kind !== 'exhausted').slice(0, 3);
  return {
    title: subscriberName,
    lines: [
      names.slice(0, 3).join(', ') + (names.length > 3 ? ` and ${names.length - 3} more` : ''),
      ...(failed ? [`${deliveries(failed)} ran out of retries: ${causesOf(items)}.`] : []),
      ...news.map((item) => `${item.endpointName}: ${headline(item)}`),
    ],
    link: { label: 'Review and recover', url: recoverPath(subscriberId) },
  };
}

/** The items of many subscribers, for the admins. */
export function overview(items: Item[]) {
  const groups = groupItems(items, 'subscriberId');
  return {
    subscribers: counted(groups.length, 'subscriber'),
    blocks: [...listed(groups, 'subscriber', subscriberBox), REVIEW_FAILURES, ...deadline(items)],
  };
}
