import { SearchResults } from '@/app/_components/console/search-results';
import { adminPage } from '@/app/_lib/actor';
import type { SearchParams } from '@/app/_lib/url';

export const metadata = { title: 'Search' };

export default async function SearchPage({ searchParams }: { searchParams: Promise<SearchParams> }) {
  const { actor, base } = await adminPage();
  return <SearchResults actor={actor} base={base} query={await searchParams} />;
}
