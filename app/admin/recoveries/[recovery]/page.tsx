import { RecoveryDetail } from '@/app/_components/recoveries/recovery-detail';
import { adminPage } from '@/app/_lib/actor';

export const metadata = { title: 'Recovery' };

export default async function Page({ params }: { params: Promise<{ recovery: string }> }) {
  const { actor, base } = await adminPage();
  return <RecoveryDetail actor={actor} base={base} id={(await params).recovery} />;
}
