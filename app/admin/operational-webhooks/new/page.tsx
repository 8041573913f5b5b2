import { NewEndpointPage } from '@/app/_components/endpoints/new-endpoint-page';
import { operationalScope } from '@/app/_components/endpoints/scope';

export const metadata = { title: 'New endpoint' };

export default async function Page() {
  return <NewEndpointPage scope={await operationalScope()} />;
}
