import { PlainText } from '@/app/_components/deliveries/attempt-answer';
import { filteredHref, openKey, shortUrl } from '@/app/_components/deliveries/links';
import { ButtonLink, Card } from '@/app/_components/ui';
import type { FailureGroup } from '@/lib/operations/failures/list-failures';
import { explain } from '@/lib/outbound/causes';

/** What one of the group's receivers last said, and what to try. */
export function SampleCard({ group: { sample, filter } }: { group: FailureGroup }) {
  if (!sample) {
    return (
      <Card
        title="No response to show"
        description="A delivery is skipped when its endpoint is disabled or deleted, or its event is cancelled or expunged. Those of a disabled endpoint can be resent once it is enabled; dismiss the others."
      />
    );
  }
  const { what, advice } = explain(sample);
  const open = (
    <ButtonLink size="sm" href={filteredHref('/admin/deliveries', filter, { open: openKey(sample) })}>
      Open this delivery
    </ButtonLink>
  );
  return (
    <Card
      title="Sample response"
      description={<span className="block truncate">{shortUrl(sample.url)}</span>}
      actions={open}
    >
      <div className="flex flex-col gap-3">
        <div>
          <p className="font-medium wrap-anywhere">{what}</p>
          <p className="text-muted">{advice}</p>
        </div>
        {sample.response && <PlainText label="Response body">{sample.response}</PlainText>}
      </div>
    </Card>
  );
}
