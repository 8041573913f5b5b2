import { href } from '@/app/_lib/url';
import type { DeliveryFilter } from '@/lib/operations/deliveries/filter';
import { filterToParams } from '@/lib/operations/deliveries/filter-params';

// lib/ids.ts has this id too, but the browser cannot load that file.
const OPERATIONAL = /^app_0+$/;

/** A filter as a page's address holds it. A portal's path names the subscriber already. */
export const paramsAt = (path: string, filter: DeliveryFilter) =>
  Object.fromEntries(filterToParams(path.startsWith('/portal/') ? { ...filter, subscriber: undefined } : filter));

export const filteredHref = (path: string, filter: DeliveryFilter, more: Parameters<typeof href>[1] = {}) =>
  href(path, { ...paramsAt(path, filter), ...more });

/** The `open` parameter of the delivery log. */
export const openKey = (row: { subscriberId: string; eventId: string; endpointId: string }) =>
  [row.subscriberId, row.eventId, row.endpointId].join('.');

export function readOpenKey(key: string) {
  const [subscriber = '', event = '', endpoint = ''] = key.split('.');
  return { subscriber, event, endpoint };
}

export const eventHref = (subscriberId: string, eventId: string) => `/portal/${subscriberId}/events/${eventId}`;

export const endpointHref = ({ subscriberId, endpointId }: { subscriberId: string; endpointId: string }) =>
  OPERATIONAL.test(subscriberId)
    ? `/admin/operational-webhooks/${endpointId}`
    : `/portal/${subscriberId}/endpoints/${endpointId}`;

export const shortUrl = (url: string) => url.replace(/^https?:\/\//, '').replace(/\/$/, '');
