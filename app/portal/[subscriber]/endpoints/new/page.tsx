import { NewEndpointPage } from '@/app/_components/endpoints/new-endpoint-page';
import { portalScope } from '@/app/_components/endpoints/scope';

export const metadata = { title: 'New endpoint' };

export default async function Page({ params }: { params: Promise<{ subscriber: string }> }) {
  return <NewEndpointPage scope={await portalScope((await params).subscriber)} />;
}
