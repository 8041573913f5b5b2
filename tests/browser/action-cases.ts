import { form } from '../support/visitor';

/**
 * These come before signing in, and what each takes instead of a session is tested in tests/access. The last only renders
 * a page, behind that page's guard.
 */
export const PUBLIC_ACTIONS = [
  '(auth)/accept',
  '(auth)/mailLink',
  '(auth)/reset',
  '(auth)/setUp',
  'portal/enter/enterPortal',
  'shell/sign-out/signOut',
  'ui/refresh-page/refreshPage',
];

// Who may. The first of each list shows that the call works; all who are not listed must be refused.
const ADMIN = ['admin'];
const OWNERS = ['owner', ...ADMIN];
const EDITORS = ['member', 'link', ...OWNERS];
const RESENDERS = [...EDITORS, 'support'];
const READERS = ['viewer', 'readOnlyLink', ...RESENDERS];
const STAFF = ['support', ...ADMIN];
const ACCOUNTS = ['admin', 'support', 'owner', 'member', 'viewer', 'otherOwner'];

/** The actions that only read. Every other one must change the database when it is allowed. */
export const READING = /\/(check|count|countToDismiss|progress|tryFilter)$/;

/** `[name, who may, ...arguments]`, in an order in which each finds what it needs. */
export function actionCases(ids) {
  const { subscriber, endpoint, event, url } = ids;
  const ref = { subscriber, endpoint };
  const delivery = { ...ref, event };
  const filter = { subscriber, endpoint };
  const person = form({ email: 'new@example.com', role: 'member' });
  const newEndpoint = form({ url, receives: 'all', contentType: 'json', signatureScheme: 'standard' });
  return [
    ['deliveries/resend', RESENDERS, delivery],
    ['deliveries/curlCommand', RESENDERS, delivery],
    ['deliveries/skip', RESENDERS, { ...delivery, endpoint: ids.ordered }],
    ['deliveries/countToDismiss', STAFF, filter],
    ['deliveries/dismiss', STAFF, filter, form({ note: 'Known' })],
    ['recoveries/count', RESENDERS, filter, {}],
    ['recoveries/start', RESENDERS, filter, {}],
    ['recoveries/progress', READERS, ids.recovery],
    ['recoveries/cancel', RESENDERS, ids.recovery],
    ['endpoints/add', EDITORS, subscriber, '/', newEndpoint],
    ['endpoints/save', EDITORS, ref, ['destination'], form({ url, description: 'Changed' })],
    ['endpoints/sendTest', EDITORS, ref, form()],
    ['endpoints/reveal', EDITORS, ref],
    ['endpoints/rotate', EDITORS, ref, form({ gracePeriodSeconds: '3600' })],
    ['endpoints/revokeOld', EDITORS, ref],
    ['endpoints/check', EDITORS, ref, form({ headers: `webhook-id: ${event}`, body: '{}' })],
    ['endpoints/tryFilter', EDITORS, subscriber, form({ payloadFilter: '{"n":1}', payload: '{}' })],
    ['endpoints/setPaused', EDITORS, ref, true],
    ['endpoints/disable', EDITORS, ref],
    ['endpoints/enable', EDITORS, ref, '/'],
    ['admin/failures/setEndpointDisabled', EDITORS, ref, true],
    ['endpoints/remove', EDITORS, ref, '/'],
    ['portal/events/cancel', ADMIN, { subscriber, event: ids.waitingEvent }],
    ['portal/events/expunge', ADMIN, { subscriber, event }],
    ['portal/settings/invite', OWNERS, subscriber, person],
    ['portal/settings/resend', OWNERS, subscriber, ids.invitation],
    ['portal/settings/copyLink', OWNERS, subscriber, ids.invitation],
    ['portal/settings/revoke', OWNERS, subscriber, ids.invitation],
    ['portal/settings/saveAlertEmails', EDITORS, subscriber, form({ alertEmails: 'ops@example.com' })],
    ['admin/_overview/discardRejection', ADMIN, ids.rejection],
    ['admin/_overview/retryAll', ADMIN],
    ['admin/admins/invite', ADMIN, form({ email: 'new@example.com', role: 'admin' })],
    ['admin/admins/resend', ADMIN, ids.adminInvitation],
    ['admin/admins/copyLink', ADMIN, ids.adminInvitation],
    ['admin/admins/revoke', ADMIN, ids.adminInvitation],
    ['admin/api-keys/createKey', ADMIN, form({ name: 'Billing', scope: 'full' })],
    ['admin/api-keys/revokeKey', ADMIN, ids.apiKey],
    ['admin/event-types/addEventType', ADMIN, form({ name: 'order.made' })],
    ['admin/event-types/saveEventType', ADMIN, 'order.made', form({ description: 'Changed' })],
    ['admin/event-types/archiveEventType', ADMIN, 'order.made', true],
    ['admin/event-types/forgetEventType', ADMIN, 'order.made'],
    ['admin/outbox/sendTest', ADMIN, form({ to: 'ops@example.com' })],
    ['admin/publish/publish', ADMIN, form({ subscriber, eventType: 'invoice.paid', payload: '{}' })],
    ['admin/settings/pauseSending', ADMIN, true],
    ['admin/settings/saveSendingAddresses', ADMIN, form({ sendingAddresses: '192.0.2.1' })],
    ['admin/settings/branding/saveBranding', ADMIN, form({ name: 'Acme', accent: '#5350e0' })],
    ['admin/subscribers/addSubscriber', ADMIN, form({ name: 'Third' })],
    ['admin/subscribers/saveSubscriber', ADMIN, subscriber, form({ name: 'Renamed' })],
    ['admin/subscribers/pauseSubscriber', ADMIN, subscriber, true],
    ['admin/subscribers/makePortalLink', ADMIN, subscriber, form({ expiry: '3600' })],
    ['portal/settings/setRole', OWNERS, subscriber, ids.viewer, 'member'],
    ['admin/subscribers/endPortalLinks', ADMIN, subscriber],
    ['admin/subscribers/removeSubscriber', ADMIN, subscriber],
    ['admin/admins/setRole', ADMIN, ids.support, 'admin'],
    ['(auth)/change', ACCOUNTS, form({ current: ids.adminPassword, password: 'quite another password' })],
  ];
}
