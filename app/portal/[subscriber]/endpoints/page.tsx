import { EndpointsPage } from '@/app/_components/endpoints/endpoints-page';
import { portalScope } from '@/app/_components/endpoints/scope';

export const metadata = { title: 'Endpoints' };

export default async function Page({ params }: { params: Promise<{ subscriber: string }> }) {
  return <EndpointsPage scope={await portalScope((await params).subscriber)} />;
}
