import { pruneAccess } from '@/lib/access/prune';
import { endAbandonedSessions } from '@/lib/db/abandoned';
import { catchUp } from '@/lib/engine/catch-up';
import { dispatcher } from '@/lib/engine/dispatcher';
import { releaseLapsedLeases } from '@/lib/engine/leases';
import { skipStopped } from '@/lib/engine/skip';
import { foldDeliveryTallies, foldTallies, mergeFailureCounts } from '@/lib/engine/summaries';
import { sendDueMail } from '@/lib/mail/send-due-mail';
import { publishNotices } from '@/lib/operations/alerts/publish-notices';
import { reportRejections } from '@/lib/operations/alerts/report-rejections';
import { sendAlerts } from '@/lib/operations/alerts/send-alerts';
import { sendDigest } from '@/lib/operations/alerts/send-digest';
import { warnEarly } from '@/lib/operations/alerts/warn-early';
import { publishInbox } from '@/lib/operations/events/inbox';
import { reseal } from '@/lib/operations/keys/reseal';
import { advanceRecoveries } from '@/lib/operations/recoveries/advance';
import { deleteOldRows } from '@/lib/operations/retention/delete-old-rows';
import { eraseSubscribers } from '@/lib/operations/retention/erase-subscribers';
import { limitBacklogs } from '@/lib/operations/retention/limit-backlogs';
import { sweepEvents } from '@/lib/operations/retention/sweep-events';
import type { Job } from './job';
import { refreshStatistics } from './statistics';
import { vacuum } from './vacuum';

/** In the order in which one job's results feed the next. */
export const JOBS: Job[] = [
  { name: 'statistics', everyMs: 1000, run: refreshStatistics },
  { name: 'abandoned-sessions', everyMs: 2000, run: endAbandonedSessions },
  { name: 'leases', everyMs: 1000, run: releaseLapsedLeases },
  { name: 'inbox', everyMs: 250, run: publishInbox },
  { name: 'recoveries', everyMs: 1000, run: async () => (await advanceRecoveries()) && !dispatcher().pressed },
  { name: 'catch-up', everyMs: 5000, run: catchUp },
  { name: 'warnings', everyMs: 10_000, run: warnEarly },
  { name: 'backlogs', everyMs: 60_000, run: limitBacklogs },
  { name: 'operational-webhooks', everyMs: 1000, run: publishNotices },
  { name: 'deliveries', everyMs: 250, run: () => dispatcher().poll() },
  { name: 'stopped', everyMs: 1000, run: skipStopped },
  { name: 'held-back', everyMs: 5000, run: () => dispatcher().failHeldBack() },
  { name: 'tallies', everyMs: 2000, run: foldTallies },
  { name: 'delivery-counts', everyMs: 10_000, run: foldDeliveryTallies },
  { name: 'failure-counts', everyMs: 5000, run: mergeFailureCounts },
  { name: 'alerts', everyMs: 2000, run: sendAlerts },
  { name: 'digest', everyMs: 60_000, run: sendDigest },
  { name: 'rejections', everyMs: 10_000, run: reportRejections },
  { name: 'mail', everyMs: 1000, run: () => sendDueMail() },
  { name: 'retention', everyMs: 5000, run: sweepEvents },
  { name: 'old-rows', everyMs: 30_000, run: deleteOldRows },
  { name: 'erasing', everyMs: 5000, run: eraseSubscribers },
  { name: 'reseal', everyMs: 300_000, run: reseal },
  { name: 'access', everyMs: 3_600_000, run: pruneAccess },
  { name: 'vacuum', everyMs: 15_000, run: vacuum },
];
