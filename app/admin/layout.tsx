import {
  Building2,
  KeyRound,
  LayoutDashboard,
  Mail,
  Radio,
  RotateCcw,
  ScrollText,
  Send,
  Settings,
  Tags,
  TriangleAlert,
  Users,
  Zap,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { NavGroup } from '@/app/_components/shell/nav';
import { Shell } from '@/app/_components/shell/shell';
import { adminPage } from '@/app/_lib/actor';

export default async function ConsoleLayout({ children }: { children: ReactNode }) {
  const { base, can } = await adminPage();
  const groups: NavGroup[] = [
    {
      pages: [
        { path: '', label: 'Overview', icon: <LayoutDashboard /> },
        { path: 'failures', label: 'Failures', icon: <TriangleAlert /> },
        { path: 'deliveries', label: 'Deliveries', icon: <Send /> },
        { path: 'recoveries', label: 'Recoveries', icon: <RotateCcw /> },
        { path: 'subscribers', label: 'Subscribers', icon: <Building2 /> },
      ],
    },
    {
      title: 'Develop',
      pages: [
        { path: 'event-types', label: 'Event types', icon: <Tags /> },
        ...(can('publish') ? [{ path: 'publish', label: 'Publish', icon: <Zap /> }] : []),
        { path: 'operational-webhooks', label: 'Operational webhooks', icon: <Radio /> },
        { path: 'api-keys', label: 'API keys', icon: <KeyRound /> },
      ],
    },
    {
      title: 'Manage',
      pages: [
        { path: 'admins', label: 'Admins', icon: <Users /> },
        { path: 'outbox', label: 'Outbox', icon: <Mail /> },
        { path: 'audit', label: 'Audit log', icon: <ScrollText /> },
        { path: 'settings', label: 'Settings', icon: <Settings /> },
      ],
    },
  ];
  return (
    <Shell base={base} groups={groups} brandSuffix="Console" searchPlaceholder="A page, or any id, uid, name or URL">
      {children}
    </Shell>
  );
}
