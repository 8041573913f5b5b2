import { HookwellError } from '@/lib/errors';
import { SYSTEM_SUBSCRIBER_ID } from '@/lib/ids';
import type { Actor, MemberRoles } from './actor';

/** What a portal link may grant, under the names that the API uses. */
export const CAPABILITIES = [
  'ViewBase',
  'ViewEndpointSecret',
  'ManageEndpointSecret',
  'ManageEndpoint',
  'CreateAttempts',
] as const;

export type Capability = (typeof CAPABILITIES)[number];

type Holder = 'admin' | 'support' | 'fullKey' | 'publishKey' | 'owner' | 'member' | 'viewer' | Capability;

/** Who may do what. Members and portal links hold a permission for their own subscriber only. */
const PERMISSIONS = {
  read: ['admin', 'support', 'fullKey', 'owner', 'member', 'viewer', 'ViewBase'],
  manageEndpoints: ['admin', 'fullKey', 'owner', 'member', 'ManageEndpoint'],
  revealSecrets: ['admin', 'fullKey', 'owner', 'member', 'ViewEndpointSecret'],
  rotateSecrets: ['admin', 'fullKey', 'owner', 'member', 'ManageEndpointSecret'],
  /** Resend and recover. */
  resend: ['admin', 'support', 'fullKey', 'owner', 'member', 'CreateAttempts'],
  sendTests: ['admin', 'fullKey', 'owner', 'member', 'CreateAttempts'],
  readMembers: ['admin', 'support', 'owner', 'member', 'viewer'],
  manageMembers: ['admin', 'owner'],
  manageAlerts: ['admin', 'fullKey', 'owner', 'member', 'ManageEndpoint'],
  /** Anything that spans subscribers. */
  readAll: ['admin', 'support', 'fullKey'],
  dismiss: ['admin', 'support', 'fullKey'],
  publish: ['admin', 'fullKey', 'publishKey'],
  /** Cancel and expunge. */
  manageEvents: ['admin', 'fullKey'],
  manageSubscribers: ['admin', 'fullKey'],
  manageEventTypes: ['admin', 'fullKey'],
  pauseSending: ['admin', 'fullKey'],
  grantPortalAccess: ['admin', 'fullKey'],
  /** Admins, API keys, the outbox and the audit log. */
  readInstall: ['admin', 'support'],
  manageInstall: ['admin'],
} satisfies Record<string, Holder[]>;

export type Permission = keyof typeof PERMISSIONS;

const roleIn = (roles: MemberRoles = {}, subscriberId = '') =>
  Object.hasOwn(roles, subscriberId) ? [roles[subscriberId]!] : [];

function holdersOf(actor: Exclude<Actor, { kind: 'system' }>, subscriberId?: string): Holder[] {
  switch (actor.kind) {
    case 'admin':
      return [actor.role, ...roleIn(actor.roles, subscriberId)];
    case 'apiKey':
      return [`${actor.scope}Key`];
    case 'member':
      return roleIn(actor.roles, subscriberId);
    case 'portal':
      return actor.subscriberId === subscriberId ? actor.capabilities : [];
  }
}

/** Whether the subscriber exists as far as this actor can tell. */
export function sees(actor: Actor, subscriberId: string) {
  return actor.kind === 'system' || holdersOf(actor, subscriberId).length > 0;
}

// Operational webhooks have endpoints and a log, but no people, and only Hookwell publishes them.
const NOT_FOR_SYSTEM_SUBSCRIBER: Permission[] = ['publish', 'manageSubscribers', 'manageMembers', 'grantPortalAccess'];

/** Without a subscriber, this asks whether the actor may do it for all of them. */
export function can(actor: Actor, permission: Permission, subscriberId?: string) {
  if (actor.kind === 'system') return true;
  if (subscriberId === SYSTEM_SUBSCRIBER_ID && NOT_FOR_SYSTEM_SUBSCRIBER.includes(permission)) return false;
  const allowed: Holder[] = PERMISSIONS[permission];
  return holdersOf(actor, subscriberId).some((holder) => allowed.includes(holder));
}

const NAMES = {
  admin: 'Your role',
  member: 'Your role',
  apiKey: 'This API key',
  portal: 'This portal link',
  system: '',
};

/** How a refusal names each permission: "It cannot …". */
const DEEDS: Record<Permission, string> = {
  read: 'read this subscriber’s data',
  manageEndpoints: 'add, change or delete endpoints',
  revealSecrets: 'see signing secrets',
  rotateSecrets: 'change signing secrets',
  resend: 'resend or recover deliveries',
  sendTests: 'send test events',
  readMembers: 'see the members',
  manageMembers: 'invite, change or remove members',
  manageAlerts: 'change the alert addresses',
  readAll: 'read across subscribers',
  dismiss: 'dismiss deliveries',
  publish: 'publish events',
  manageEvents: 'cancel events or erase their payloads',
  manageSubscribers: 'add, change or delete subscribers',
  manageEventTypes: 'add, change or delete event types',
  pauseSending: 'pause or resume sending',
  grantPortalAccess: 'make or end portal links',
  readInstall: 'see the admins, API keys, outbox or audit log',
  manageInstall: 'change the admins, API keys or settings',
};

export function authorize(actor: Actor, permission: Permission, subscriberId?: string) {
  if (can(actor, permission, subscriberId)) return;
  throw new HookwellError('forbidden', `${NAMES[actor.kind]} does not allow this. It cannot ${DEEDS[permission]}.`);
}
