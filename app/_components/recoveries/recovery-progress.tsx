import type { ReactNode } from 'react';
import { formatCount } from '@/app/_lib/format';
import type { RecoveryRow } from '@/lib/operations/recoveries/rows';
import { ActionButton, Progress, Status } from '../ui';
import { cancel } from './actions';

export function RecoveryStatus({ recovery: { status, failed } }: { recovery: RecoveryRow }) {
  if (status === 'finished') return <Status tone={failed ? 'warn' : 'ok'}>Finished</Status>;
  if (status === 'cancelled') return <Status>Cancelled</Status>;
  return <Status tone="info">{status === 'cancelling' ? 'Cancelling' : 'Running'}</Status>;
}

interface RecoveryProgressProps {
  recovery: RecoveryRow;
  canCancel: boolean;
  /** The heading. */
  children: ReactNode;
}

export function RecoveryProgress({ recovery, canCancel, children }: RecoveryProgressProps) {
  const { id, status, total, delivered, failed, remaining, done } = recovery;
  // Cancelled, or skipped or resent by hand while they waited.
  const unsent = done ? total - delivered - failed : 0;
  const counts = [
    `${formatCount(delivered)} delivered`,
    `${formatCount(failed)} failed again`,
    unsent > 0 ? `${formatCount(unsent)} not sent` : `${formatCount(remaining)} remaining`,
  ];
  return (
    <div className="flex flex-col gap-2">
      <div className="flex min-h-7 flex-wrap items-center gap-2">
        <div className="min-w-0 font-medium">{children}</div>
        <RecoveryStatus recovery={recovery} />
        {canCancel && !done && status !== 'cancelling' && (
          <ActionButton size="sm" className="ml-auto" action={cancel.bind(null, id)}>
            Cancel recovery
          </ActionButton>
        )}
      </div>
      <Progress
        label="Recovery"
        total={total}
        parts={[
          { value: delivered, tone: 'ok' },
          { value: failed, tone: 'danger' },
        ]}
      />
      <p className="text-muted tabular-nums">
        {counts.join(' · ')}
        {failed > 0 && (
          <span className="block text-xs">Those that failed again started over on their retry schedule.</span>
        )}
      </p>
    </div>
  );
}
