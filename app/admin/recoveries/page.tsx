import { RecoveryList } from '@/app/_components/recoveries/recovery-list';
import { adminPage } from '@/app/_lib/actor';
import type { SearchParams } from '@/app/_lib/url';

export const metadata = { title: 'Recoveries' };

export default async function Page({ searchParams }: { searchParams: Promise<SearchParams> }) {
  const { actor, base } = await adminPage();
  return <RecoveryList actor={actor} base={base} query={await searchParams} />;
}
