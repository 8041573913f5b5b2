import { EndpointsPage } from '@/app/_components/endpoints/endpoints-page';
import { operationalScope } from '@/app/_components/endpoints/scope';

export const metadata = { title: 'Operational webhooks' };

export default async function Page() {
  return <EndpointsPage scope={await operationalScope()} />;
}
