import { SearchResults } from '@/app/_components/console/search-results';
import { portalPage } from '@/app/_lib/actor';
import type { SearchParams } from '@/app/_lib/url';

export const metadata = { title: 'Search' };

interface Props {
  params: Promise<{ subscriber: string }>;
  searchParams: Promise<SearchParams>;
}

export default async function SearchPage({ params, searchParams }: Props) {
  const { actor, base, subscriber } = await portalPage((await params).subscriber);
  return <SearchResults actor={actor} base={base} subscriber={subscriber.id} query={await searchParams} />;
}
