import { pruneAccess } from '@/lib/access/prune';
import { catchUp } from '@/lib/engine/catch-up';
import { dispatcher } from '@/lib/engine/dispatcher';
import { releaseLapsedLeases } from '@/lib/engine/leases';
import { foldTallies, mergeFailureCounts } from '@/lib/engine/summaries';
import { sendDueMail } from '@/lib/mail/send-due-mail';
import { publishInbox } from '@/lib/operations/events/inbox';
import { advanceRecoveries } from '@/lib/operations/recoveries/advance';
import type { Job } from './job';
import { vacuum } from './vacuum';

/** In the order in which one job's results feed the next. */
export const JOBS: Job[] = [
  { name: 'leases', everyMs: 1000, run: releaseLapsedLeases },
  { name: 'inbox', everyMs: 250, run: publishInbox },
  { name: 'recoveries', everyMs: 1000, run: advanceRecoveries },
  { name: 'catch-up', everyMs: 5000, run: catchUp },
  { name: 'deliveries', everyMs: 250, run: () => dispatcher().poll() },
  { name: 'held-back', everyMs: 5000, run: () => dispatcher().failHeldBack() },
  { name: 'tallies', everyMs: 2000, run: foldTallies },
  { name: 'failure-counts', everyMs: 5000, run: mergeFailureCounts },
  { name: 'mail', everyMs: 1000, run: () => sendDueMail() },
  { name: 'access', everyMs: 3_600_000, run: pruneAccess },
  { name: 'vacuum', everyMs: 15_000, run: vacuum },
];
