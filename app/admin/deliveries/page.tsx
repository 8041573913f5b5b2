import { DeliveryLog } from '@/app/_components/deliveries/delivery-log';
import { adminPage } from '@/app/_lib/actor';
import type { SearchParams } from '@/app/_lib/url';

export const metadata = { title: 'Deliveries' };

export default async function Page({ searchParams }: { searchParams: Promise<SearchParams> }) {
  const { actor, base } = await adminPage();
  return <DeliveryLog actor={actor} base={base} query={await searchParams} />;
}
