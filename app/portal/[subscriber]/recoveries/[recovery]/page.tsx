import { RecoveryDetail } from '@/app/_components/recoveries/recovery-detail';
import { portalPage } from '@/app/_lib/actor';

export const metadata = { title: 'Recovery' };

export default async function Page(props: { params: Promise<{ subscriber: string; recovery: string }> }) {
  const params = await props.params;
  const { actor, subscriber, base } = await portalPage(params.subscriber);
  return <RecoveryDetail actor={actor} base={base} subscriber={subscriber.id} id={params.recovery} />;
}
