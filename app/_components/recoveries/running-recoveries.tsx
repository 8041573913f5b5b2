import { plural } from '@/app/_lib/format';
import type { Actor } from '@/lib/access/actor';
import { can } from '@/lib/access/permissions';
import { listRecoveries } from '@/lib/operations/recoveries/list-recoveries';
import { Card, Link } from '../ui';
import { RecoveryProgress } from './recovery-progress';

interface RunningRecoveriesProps {
  actor: Actor;
  base: string;
  subscriber?: string;
  /** An endpoint's id, to leave out the recoveries of other endpoints. */
  endpoint?: string;
}

/** The recoveries that run or have just ended. The page needs a `LiveRefresh`. */
export async function RunningRecoveries({ actor, base, subscriber, endpoint }: RunningRecoveriesProps) {
  const { data } = await listRecoveries(actor, { subscriber, current: true, limit: 20 });
  const shown = data.filter(({ filter }) => !endpoint || !filter.endpoint || filter.endpoint === endpoint);
  return shown.slice(0, 3).map((recovery) => (
    <Card key={recovery.id}>
      <RecoveryProgress recovery={recovery} canCancel={can(actor, 'resend', recovery.subscriberId ?? undefined)}>
        <Link href={`${base}/recoveries/${recovery.id}`} className="hover:underline">
          Recovery of {plural(recovery.total, 'delivery', 'deliveries')}
          {!subscriber && recovery.subscriberName && ` for ${recovery.subscriberName}`}
        </Link>
      </RecoveryProgress>
    </Card>
  ));
}
