import { DeliveryLog } from '@/app/_components/deliveries/delivery-log';
import { portalPage } from '@/app/_lib/actor';
import type { SearchParams } from '@/app/_lib/url';

export const metadata = { title: 'Deliveries' };

export default async function Page(props: {
  params: Promise<{ subscriber: string }>;
  searchParams: Promise<SearchParams>;
}) {
  const { actor, subscriber, base } = await portalPage((await props.params).subscriber);
  return <DeliveryLog actor={actor} base={base} subscriber={subscriber.id} query={await props.searchParams} />;
}
