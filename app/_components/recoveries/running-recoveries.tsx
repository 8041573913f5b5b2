import type { Actor } from '@/lib/access/actor';
import { can } from '@/lib/access/permissions';
import { listRecoveries } from '@/lib/operations/recoveries/list-recoveries';
import { Card, Link } from '../ui';
import { RecoveryProgress } from './recovery-progress';
import { deliveries, nameOf } from './wording';

interface RunningRecoveriesProps {
  actor: Actor;
  base: string;
  subscriber?: string;
  /** An endpoint's id, to show only its own deliveries. */
  endpoint?: string;
}

/** The recoveries that run or have just ended. The page needs a `LiveRefresh`. */
export async function RunningRecoveries({ actor, base, subscriber, endpoint }: RunningRecoveriesProps) {
  const { data } = await listRecoveries(actor, { subscriber, endpoint, current: true, limit: 3 });
  return data.map((recovery) => (
    <Card key={recovery.id}>
      {/* Cancelling a share would also take back the other endpoints' deliveries. */}
      <RecoveryProgress
        recovery={recovery}
        canCancel={!recovery.isShare && can(actor, 'resend', recovery.subscriberId ?? undefined)}
      >
        <Link href={`${base}/recoveries/${recovery.id}`} className="hover:underline">
          {recovery.isShare
            ? `This endpoint’s part of a ${nameOf(recovery).toLowerCase()}: ${deliveries(recovery.total)}`
            : `${nameOf(recovery)} of ${deliveries(recovery.total)}`}
          {!subscriber && recovery.subscriberName && ` for ${recovery.subscriberName}`}
        </Link>
      </RecoveryProgress>
    </Card>
  ));
}
