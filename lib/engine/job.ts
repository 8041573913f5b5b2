import type { EndpointSettings } from './endpoint-settings';

export interface DeliveryKey {
  eventId: string;
  endpointId: string;
}

/** What a request needs of an event. */
export interface Sendable {
  id: string;
  uid: string | null;
  eventType: string;
  payload: Uint8Array;
  /** Null for JSON. */
  contentType: string | null;
}

/** What the queue row said when this process leased it. */
export interface Lease {
  token: number;
  step: number;
  /** A catch-up spends no scheduled attempt. */
  catchingUp: boolean;
  recoveryId: string | null;
}

/** One attempt to make. Without a lease it is manual. */
export interface Job {
  endpoint: EndpointSettings;
  event: Sendable;
  lease?: Lease;
  test?: boolean;
  /** The endpoint has taken this event before, so a failure now is no loss. */
  replay?: boolean;
  newestOnly?: boolean;
  /** When the request times out at the latest, because the call of the cron route that claimed it ends. */
  cutAt?: number;
}
