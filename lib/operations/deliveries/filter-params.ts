// The browser loads this file, so it imports only types.
import type { DeliveryFilter } from './filter';

export const STATUSES = ['pending', 'delivered', 'failed', 'skipped'] as const;
export type Status = (typeof STATUSES)[number];

const asText = (text: string) => text;
const asList = (text: string) => text.split(',').flatMap((part) => part.trim() || []);
const asFlag = (text: string) => ['1', 'true'].includes(text.toLowerCase());

const PARAMS: Record<keyof DeliveryFilter, [name: string, read: (text: string) => unknown]> = {
  subscriber: ['subscriber', asText],
  endpoint: ['endpoint', asText],
  statuses: ['status', (text) => asList(text.toLowerCase())],
  sending: ['sending', asFlag],
  unresolved: ['unresolved', asFlag],
  eventTypes: ['type', asList],
  cause: ['cause', asText],
  statusCodeClass: ['code', Number],
  since: ['since', asText],
  until: ['until', asText],
  event: ['event', asText],
  search: ['q', asText],
  tag: ['tag', asText],
  channel: ['channel', asText],
};

export type SearchParams = Record<string, string | string[] | undefined>;

/** Reads a page's query string. The operation that takes the result validates it. */
export function filterFromParams(params: SearchParams): DeliveryFilter {
  return Object.fromEntries(
    Object.entries(PARAMS).flatMap(([field, [name, read]]) => {
      const text = String(params[name] ?? '').trim();
      return text ? [[field, read(text)]] : [];
    }),
  );
}

export function filterToParams(filter: DeliveryFilter) {
  const params = new URLSearchParams();
  for (const [field, [name]] of Object.entries(PARAMS)) {
    const value = filter[field as keyof DeliveryFilter] ?? '';
    const text = String(typeof value === 'boolean' ? Number(value) : value);
    if (text) params.set(name, text);
  }
  return params;
}
