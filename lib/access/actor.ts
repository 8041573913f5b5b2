import type { AdminRole, ApiKeyScope, MemberRole } from '@/lib/db/client';
import type { Capability } from './permissions';

/** Who asks. `id` and `label` go into the audit log. A person who is both an admin and a member acts as an admin. */
export type Actor = { id: string; label: string } & (
  | { kind: 'admin'; role: AdminRole }
  | { kind: 'member'; roles: Record<string, MemberRole> }
  | { kind: 'apiKey'; scope: ApiKeyScope }
  | { kind: 'portal'; subscriberId: string; capabilities: Capability[] }
  | { kind: 'system' }
);

/** Background jobs and the command line. */
export const SYSTEM: Actor = { kind: 'system', id: 'system', label: 'Hookwell' };
