import { payloadText } from '@/lib/payload';
import type { EndpointSettings } from './endpoint-settings';

export interface Matchable {
  eventType: string;
  channels: string[] | null;
  payload: Uint8Array | null;
  /** The parsed payload, kept here so that several filters parse it once. */
  value?: unknown;
}

export type Mismatch = 'eventType' | 'channels' | 'payloadFilter';

/** `*` stands for any run of characters, dots included. No regular expression, so no pattern can be slow. */
export function fitsPattern(pattern: string, name: string) {
  if (!pattern.includes('*')) return pattern === name;
  const [first = '', ...parts] = pattern.split('*');
  const last = parts.pop()!;
  let at = name.startsWith(first) ? first.length : Infinity;
  for (const part of parts) {
    const found = name.indexOf(part, at);
    at = found < at ? Infinity : found + part.length;
  }
  return at <= name.length - last.length && name.endsWith(last);
}

/** A payload that is gone or is not JSON counts as null. */
export function valueOf(event: Matchable) {
  if (event.value !== undefined) return event.value;
  try {
    return (event.value = event.payload && JSON.parse(payloadText(event.payload)));
  } catch {
    return (event.value = null);
  }
}

/** Whether the endpoint wants the event, or else the setting that excludes it. */
export function matches(
  endpoint: Pick<EndpointSettings, 'eventTypes' | 'channels' | 'filter'>,
  event: Matchable,
): true | Mismatch {
  const { eventTypes, channels, filter } = endpoint;
  if (eventTypes.length && !eventTypes.some((pattern) => fitsPattern(pattern, event.eventType))) return 'eventType';
  if (channels.length && !channels.some((channel) => event.channels?.includes(channel))) return 'channels';
  if (filter && !filter(valueOf(event))) return 'payloadFilter';
  return true;
}
