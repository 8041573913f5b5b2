import { query, sql } from '@/lib/db/client';
import { readBranding } from '@/lib/mail/branding';
import type { Block } from '@/lib/mail/layout';
import { queueMail } from '@/lib/mail/queue-mail';
import { mailAdmins } from './admin-mail';
import { RECIPIENTS } from './recipients';
import { counted, endpointLink, utc } from './wording';

export interface Warned {
  id: string;
  subscriberId: string;
  url: string;
  paused: boolean;
  deadline: Date;
}

const hostOf = ({ url }: Warned) => new URL(url).host;

const box = (endpoint: Warned, title = hostOf(endpoint)): Block => ({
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
  const untold: Block[] = [];
  for (const { id, name, to } of subscribers) {
    const own = warned.filter(({ subscriberId }) => subscriberId === id);
    if (to.length === 0) {
      untold.push(...own.map((endpoint) => box(endpoint, `${name}: ${hostOf(endpoint)}`)));
      continue;
    }
    const heading = `${own.length === 1 ? hostOf(own[0]!) : counted(own.length, 'endpoint')} will be disabled`;
    await queueMail({
      kind: 'warning',
      to,
      subscriberId: id,
      subject: `Webhooks for ${name}: ${heading}`,
      heading,
      blocks: [
        `This is about the webhooks that ${publisher} sends to ${name}.`,
        WHY,
        ...own.map((endpoint) => box(endpoint)),
        { note: `You get this as an owner or alert address of ${name}.` },
      ],
    });
  }
  if (untold.length === 0) return;
  await mailAdmins({
    kind: 'warning',
    subject: `${counted(untold.length, 'webhook endpoint')} will be disabled`,
    blocks: [WHY, 'Their subscribers have no owner or alert address, so they have not been told.', ...untold],
  });
}
