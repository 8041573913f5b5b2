import { EndpointPage, type EndpointParams } from '@/app/_components/endpoints/endpoint-page';
import { operationalScope } from '@/app/_components/endpoints/scope';
import type { SearchParams } from '@/app/_lib/url';

export const metadata = { title: 'Operational webhook' };

export default async function Page(props: { params: Promise<EndpointParams>; searchParams: Promise<SearchParams> }) {
  return <EndpointPage scope={await operationalScope()} params={await props.params} query={await props.searchParams} />;
}
