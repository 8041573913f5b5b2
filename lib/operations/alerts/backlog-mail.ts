import { query, sql } from '@/lib/db/client';
import { readBranding } from '@/lib/mail/branding';
import type { Block } from '@/lib/mail/layout';
import { queueMail } from '@/lib/mail/queue-mail';
import { mailAdmins } from './admin-mail';
import { withEndpointNames } from './endpoint-names';
import { RECIPIENTS } from './recipients';
import { counted, endpointLink, isOperational, OPERATIONAL_FRAME, subscriberFrame, utc } from './wording';

export interface Warned {
  id: string;
  subscriberId: string;
  paused: boolean;
  deadline: Date;
}

const box = (endpoint: Warned & { endpointName: string }, title = endpoint.endpointName): Block => ({
  title,
  lines: [
    `It will be disabled on ${utc(endpoint.deadline)}, unless it catches up.`,
    endpoint.paused
      ? 'It is paused. Resume it to send what waits.'
      : 'Check that it answers, and that its throttle, order and retry schedule let deliveries through.',
  ],
  link: endpointLink(endpoint.subscriberId, endpoint.id),
});

const WHY =
  'Events are kept for a limited time, and these endpoints have deliveries that have waited for most of it. ' +
  'Disabling skips what waits, and the oldest events are deleted soon after.';

/** One mail for each subscriber, and one to the admins for all those without an address. */
export async function mailBacklogWarnings(warned: Warned[]) {
  if (warned.length === 0) return;
  const { name: publisher } = await readBranding();
  const subscribers = await query<{ id: string; name: string; to: string[] }>(sql`
    select id, name, ${RECIPIENTS} as "to" from hookwell.subscriber s
    where id = any(${warned.map(({ subscriberId }) => subscriberId)}) order by id`);
  const named = await withEndpointNames(warned.map((endpoint) => ({ ...endpoint, endpointId: endpoint.id })));
  const untold: Block[] = [];
  for (const { id, name, to } of subscribers) {
    const own = named.filter(({ subscriberId }) => subscriberId === id);
    if (to.length === 0 && !isOperational(id)) {
      untold.push(...own.map((endpoint) => box(endpoint, `${name}: ${endpoint.endpointName}`)));
      continue;
    }
    const heading = `${own.length === 1 ? own[0]!.endpointName : counted(own.length, 'endpoint')} will be disabled`;
    const { topic, about, why } = isOperational(id) ? OPERATIONAL_FRAME : subscriberFrame(publisher, name);
    const mail = {
      kind: 'warning',
      subscriberId: id,
      subject: `${topic}: ${heading}`,
      heading,
      blocks: [about, WHY, ...own.map((endpoint) => box(endpoint)), { note: why }],
    };
    await (to.length ? queueMail({ ...mail, to }) : mailAdmins(mail));
  }
  if (untold.length === 0) return;
  await mailAdmins({
    kind: 'warning',
    subject: `${counted(untold.length, 'webhook endpoint')} will be disabled`,
    blocks: [WHY, 'Their subscribers have no owner or alert address, so they have not been told.', ...untold],
  });
}
