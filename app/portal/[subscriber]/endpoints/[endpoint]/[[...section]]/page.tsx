import { EndpointPage, type EndpointParams } from '@/app/_components/endpoints/endpoint-page';
import { portalScope } from '@/app/_components/endpoints/scope';
import type { SearchParams } from '@/app/_lib/url';

export const metadata = { title: 'Endpoint' };

interface Props {
  params: Promise<EndpointParams & { subscriber: string }>;
  searchParams: Promise<SearchParams>;
}

export default async function Page({ params, searchParams }: Props) {
  const scope = await portalScope((await params).subscriber);
  return <EndpointPage scope={scope} params={await params} query={await searchParams} />;
}
