import { Notice } from '@/app/_components/ui';
import { formatCount, plural } from '@/app/_lib/format';
import type { Diagnosis } from '@/lib/operations/failures/diagnose';
import { causeLabel, explain } from '@/lib/outbound/causes';

/** Answers "is it us or them?" from how the failures are spread. */
export function Verdict({
  diagnosis: { verdict, active, failing, failingSubscribers, cause },
}: {
  diagnosis: Diagnosis;
}) {
  if (verdict === 'none') {
    return (
      active > 0 && (
        <Notice tone="ok" title="No subscriber’s endpoint in use is failing now">
          What is listed here failed earlier, or belongs to an endpoint that is idle, disabled or operational.
        </Notice>
      )
    );
  }
  const share = `${formatCount(failing)} of ${plural(active, 'endpoint')} in use ${failing === 1 ? 'is' : 'are'} failing`;
  const why = cause ? `The main cause: ${causeLabel(cause)}.` : 'Their causes differ.';
  const facts = `${share}, for ${plural(failingSubscribers, 'subscriber')}. ${why}`;
  switch (verdict) {
    case 'sender':
      return (
        <Notice tone="danger" title="The fault is on your side">
          {facts} {explain({ cause: cause! }).advice}
        </Notice>
      );
    case 'widespread':
      return (
        <Notice tone="danger" title="The fault is probably on your side">
          {facts} Unrelated receivers seldom break together. Check this server’s network, DNS and clock, and what you
          last changed in your payloads.
        </Notice>
      );
    case 'receivers':
      return (
        <Notice title="The fault is probably with the receivers">
          {facts} The other endpoints are taking their webhooks.
        </Notice>
      );
    case 'unclear':
      return (
        <Notice tone="warn" title="Too few subscribers to tell whose fault it is">
          {facts} Open a group to read what the receiver said.
        </Notice>
      );
  }
}
