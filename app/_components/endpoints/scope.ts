import { adminPage, portalPage } from '@/app/_lib/actor';
import type { SearchParams } from '@/app/_lib/url';
import { SYSTEM_SUBSCRIBER_ID } from '@/lib/ids';
import type { Endpoint } from '@/lib/operations/endpoints/present';
import { getSending } from '@/lib/operations/install/sending';

// The portal and the console's operational webhooks show the same pages, each in its own scope.

export async function portalScope(subscriber: string) {
  const page = await portalPage(subscriber);
  const { paused, sendingAddresses } = await getSending(page.actor, page.subscriber.id);
  return {
    ...page,
    sendingAddresses,
    pausedByPublisher: paused || page.subscriber.paused,
    title: 'Endpoints',
    intro: 'The URLs that receive your webhooks.',
    list: `${page.base}/endpoints`,
  };
}

export async function operationalScope(): Promise<Scope> {
  const { base } = await adminPage();
  return {
    ...(await portalScope(SYSTEM_SUBSCRIBER_ID)),
    base,
    title: 'Operational webhooks',
    intro:
      'Hookwell tells these endpoints when a delivery is exhausted, or an endpoint fails, recovers or is disabled.',
    list: `${base}/operational-webhooks`,
  };
}

export type Scope = Awaited<ReturnType<typeof portalScope>>;

/** What each section of an endpoint's page gets. */
export interface SectionProps {
  scope: Scope;
  endpoint: Endpoint;
  /** The endpoint's own page. */
  path: string;
  query: SearchParams;
}

export const secretRights = ({ can }: Scope) => ({
  reveal: can('revealSecrets'),
  rotate: can('rotateSecrets'),
  test: can('sendTests'),
});

export type Rights = ReturnType<typeof secretRights>;
