import { RotateCcw } from 'lucide-react';
import { DismissDialog } from '@/app/_components/deliveries/dismiss-dialog';
import { ExportLink } from '@/app/_components/deliveries/export-link';
import { filteredHref } from '@/app/_components/deliveries/links';
import { RecoverDialog } from '@/app/_components/recoveries/recover-dialog';
import type { DeliveryFilter } from '@/lib/operations/deliveries/filter';
import type { FailureCounts } from '@/lib/operations/failures/unresolved';

/** The dialogs stay when nothing is left, since an open one is showing the progress of the work that emptied the list. */
export function BulkActions({ filter, counts }: { filter: DeliveryFilter; counts: FailureCounts }) {
  return (
    <>
      {counts.count > 0 && <ExportLink href={filteredHref('/admin/deliveries/export', filter)} />}
      <DismissDialog
        filter={filter}
        trigger="Dismiss all"
        button={{ disabled: counts.failed + counts.skipped === 0 }}
      />
      <RecoverDialog
        filter={filter}
        trigger={
          <>
            <RotateCcw />
            Resend all
          </>
        }
        button={{ variant: 'primary', disabled: counts.count === 0 }}
      />
    </>
  );
}
