import { Bell, BookOpen, LayoutDashboard, RotateCcw, Send, Settings, Webhook, Zap } from 'lucide-react';
import type { ReactNode } from 'react';
import { Shell } from '@/app/_components/shell/shell';
import { SubscriberSwitcher } from '@/app/_components/shell/subscriber-switcher';
import { portalPage } from '@/app/_lib/actor';
import { OwnAccount } from './own-account';

const pages = [
  { path: '', label: 'Overview', icon: <LayoutDashboard /> },
  { path: 'endpoints', label: 'Endpoints', icon: <Webhook /> },
  { path: 'deliveries', label: 'Deliveries', icon: <Send /> },
  { path: 'events', label: 'Events', icon: <Zap /> },
  { path: 'recoveries', label: 'Recoveries', icon: <RotateCcw /> },
  { path: 'catalog', label: 'Event catalog', icon: <BookOpen /> },
  { path: 'alerts', label: 'Alerts', icon: <Bell /> },
  { path: 'settings', label: 'Settings', icon: <Settings /> },
];

interface Props {
  params: Promise<{ subscriber: string }>;
  children: ReactNode;
}

export default async function PortalLayout({ params, children }: Props) {
  const { actor, subscriber, base } = await portalPage((await params).subscriber);
  return (
    <Shell
      base={base}
      groups={[{ pages }]}
      brandSuffix="Webhooks"
      searchPlaceholder="A page, or an id or tag"
      context={
        <>
          <SubscriberSwitcher actor={actor} current={subscriber} />
          {actor.kind === 'portal' && <OwnAccount subscriberId={subscriber.id} />}
        </>
      }
    >
      {children}
    </Shell>
  );
}
