import { query, sql, transaction } from '@/lib/db/client';
import { ago, HOUR } from '../retention/periods';
import { mailAdmins } from './admin-mail';
import { counted } from './wording';

const TYPES_LISTED = 20;

/** Mails the admins when events from `hookwell.publish()` have been rejected since the last mail, at most hourly. */
export async function reportRejections() {
  const isDue = sql`rejections_untold and (rejections_alerted_at > ${ago(HOUR)}) is not true`;
  if ((await query(sql`select 1 from hookwell.install where ${isDue}`)).length === 0) return;
  // Without the reasons, which could quote a payload.
  const types = await query<{ name: string; count: number; total: number }>(sql`
    select left(event_type, 256) as name, count(*)::int as count, (sum(count(*)) over ())::int as total
    from hookwell.inbox where rejection is not null group by 1 order by 2 desc, 1 limit ${TYPES_LISTED}`);
  await transaction(async () => {
    const [taken] = await query(sql`
      update hookwell.install set rejections_untold = false, rejections_alerted_at = now() where ${isDue} returning 1`);
    if (!taken || !types[0]) return;
    await mailAdmins({
      kind: 'rejections',
      subject: `Hookwell rejected ${counted(types[0].total, 'event')} from hookwell.publish()`,
      blocks: [
        'Your transactions committed, but these events were not sent. Put the cause right, then try them again.',
        { title: 'By event type', lines: types.map(({ name, count }) => `${name}: ${counted(count, 'event')}`) },
        { button: 'See the reasons', url: '/admin' },
      ],
    });
  });
}
