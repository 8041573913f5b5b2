import type { AdminRole, ApiKeyScope, MemberRole } from '@/lib/db/client';
import type { Capability } from './permissions';

/** By the subscriber's id. */
export type MemberRoles = Record<string, MemberRole>;

/** Who asks. `id` and `label` go into the audit log. An admin who is also a member has the rights of both. */
export type Actor = { id: string; label: string } & (
  | { kind: 'admin'; role: AdminRole; roles?: MemberRoles }
  | { kind: 'member'; roles: MemberRoles }
  | { kind: 'apiKey'; scope: ApiKeyScope }
  | { kind: 'portal'; subscriberId: string; capabilities: Capability[] }
  | { kind: 'system' }
);

/** Background jobs and the command line. */
export const SYSTEM: Actor = { kind: 'system', id: 'system', label: 'Hookwell' };
