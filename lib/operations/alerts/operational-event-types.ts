import type { NoticeKind } from '@/lib/db/client';

/** The names and fields are those that the Svix SDKs know, plus `cause`. */
export const OPERATIONAL_NAMES = {
  exhausted: 'message.attempt.exhausted',
  failing: 'message.attempt.failing',
  recovered: 'message.attempt.recovered',
  disabled: 'endpoint.disabled',
} satisfies Record<NoticeKind, string>;

export interface Facts {
  kind: NoticeKind;
  cause: string | null;
  appId: string;
  appUid: string | null;
  endpointId: string;
  endpointUid: string | null;
  failSince: Date | null;
  msgId: string | null;
  msgEventId: string | null;
  lastAttempt: { id: string; responseStatusCode: number; timestamp: Date } | null;
}

export function operationalBody(facts: Facts) {
  const { kind, appId, appUid, endpointId, endpointUid, failSince, msgId, msgEventId, lastAttempt, cause } = facts;
  const rest = kind === 'disabled' ? { failSince, trigger: 'automatic' } : { msgId, msgEventId, lastAttempt };
  const data = { appId, appUid, endpointId, endpointUid, ...rest, cause };
  return JSON.stringify({ type: OPERATIONAL_NAMES[kind], data });
}

function exampleOf(kind: NoticeKind) {
  const [zeros, at, works] = ['0'.repeat(26), new Date('2027-01-01T12:00:00Z'), kind === 'recovered'];
  return operationalBody({
    kind,
    cause: works ? null : 'unavailable',
    appId: `app_${zeros}1`,
    appUid: 'example',
    endpointId: `ep_${zeros}1`,
    endpointUid: null,
    failSince: at,
    msgId: `msg_${zeros}1`,
    msgEventId: null,
    lastAttempt: { id: `atmpt_${zeros}1`, responseStatusCode: works ? 200 : 503, timestamp: at },
  });
}

const DESCRIPTIONS: [NoticeKind, string][] = [
  ['exhausted', 'A delivery has run out of retries.'],
  ['failing', 'An endpoint has only failed for 15 minutes.'],
  ['recovered', 'An endpoint that was failing or disabled takes deliveries again.'],
  ['disabled', 'An endpoint was disabled automatically.'],
];

/** The catalog of the system subscriber. It is not stored, so it cannot reach the subscribers' catalog. */
export const OPERATIONAL_EVENT_TYPES = DESCRIPTIONS.map(([kind, description]) => ({
  name: OPERATIONAL_NAMES[kind],
  description,
  deprecated: false,
  example: exampleOf(kind),
  schemas: null,
}));
