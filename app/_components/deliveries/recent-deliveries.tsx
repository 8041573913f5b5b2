import { Send } from 'lucide-react';
import type { Actor } from '@/lib/access/actor';
import type { DeliveryFilter } from '@/lib/operations/deliveries/filter';
import { listDeliveries } from '@/lib/operations/deliveries/list-deliveries';
import { ButtonLink, Card, EmptyState } from '../ui';
import { DeliveryTable } from './delivery-table';
import { filteredHref } from './links';

interface RecentDeliveriesProps {
  actor: Actor;
  filter: DeliveryFilter;
  /** `/admin` or a portal's address: whose delivery log the rows open in. */
  base: string;
  title?: string;
  limit?: number;
}

export async function RecentDeliveries({
  actor,
  filter,
  base,
  title = 'Recent deliveries',
  limit = 10,
}: RecentDeliveriesProps) {
  const { data } = await listDeliveries(actor, filter, { limit });
  const hrefOf = (open?: string) => filteredHref(`${base}/deliveries`, filter, { open });
  return (
    <Card
      flush
      title={title}
      actions={
        data.length > 0 && (
          <ButtonLink size="sm" href={hrefOf()}>
            View all
          </ButtonLink>
        )
      }
    >
      {data.length > 0 ? (
        <DeliveryTable rows={data} hrefOf={hrefOf} showSubscriber={!filter.subscriber && !filter.endpoint} />
      ) : (
        <EmptyState icon={Send} title="No deliveries">
          Each one shows here as soon as its event is published.
        </EmptyState>
      )}
    </Card>
  );
}
