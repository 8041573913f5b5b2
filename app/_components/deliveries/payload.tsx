import { plural } from '@/app/_lib/format';
import type { EventRow } from '@/lib/operations/events/rows';
import { formatPayload } from '@/lib/payload';
import { CodeBlock } from '../ui';
import { PayloadSwitch } from './payload-switch';

/** Each refresh sends the payload again, so a page that shows a large one refreshes seldom. */
export const refreshEveryMs = (event?: EventRow) => ((event?.payload?.length ?? 0) > 50_000 ? 30_000 : 3000);

/** Indenting can make a payload thirty times its size, and the server does nothing else meanwhile. */
const MAX_FORMATTED = 64 * 1024;

export function Payload({ event: { payload, contentType } }: { event: EventRow }) {
  if (payload === null) return <p className="text-muted">The payload was expunged.</p>;
  const Raw = <CodeBlock label="raw payload" code={payload} wrap />;
  const size = `${plural(Buffer.byteLength(payload), 'byte')} of ${contentType ?? 'JSON'}`;
  if (contentType || payload.length > MAX_FORMATTED) return <PayloadSwitch size={size} views={{ Raw }} />;
  // Both views copy the source text, since only that matches a signature.
  const Formatted = <CodeBlock label="payload" language="json" code={formatPayload(payload)} copy={payload} />;
  return <PayloadSwitch size={size} views={{ Formatted, Raw }} />;
}
