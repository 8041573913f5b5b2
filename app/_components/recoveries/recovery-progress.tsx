import { Pause } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatCount } from '@/app/_lib/format';
import type { RecoveryRow } from '@/lib/operations/recoveries/rows';
import { answerLabel } from '../deliveries/status';
import { ActionButton, Notice, Progress, Status } from '../ui';
import { cancel } from './actions';
import { deliveries, HOLDS, SKIPS } from './wording';

const ANSWERS_SHOWN = 5;

export function RecoveryStatus({ recovery }: { recovery: RecoveryRow }) {
  const { status, failed, notSent, leftOut, remaining, holds } = recovery;
  if (status === 'cancelled') return <Status>Cancelled</Status>;
  if (status === 'cancelling') return <Status tone="info">Cancelling</Status>;
  if (status === 'finished') {
    if (notSent > 0) return <Status tone="warn">Cut short</Status>;
    return <Status tone={failed ? 'warn' : leftOut ? 'neutral' : 'ok'}>Finished</Status>;
  }
  const held = holds.reduce((sum, { count }) => sum + count, 0);
  if (held === 0 || held < remaining) return <Status tone="info">Running</Status>;
  return (
    <Status tone="warn" icon={Pause}>
      Waiting
    </Status>
  );
}

/** Why not everything was delivered, or has been yet. */
function Reasons({ recovery: { kind, status, holds, skips, answers, failed, leftOut } }: { recovery: RecoveryRow }) {
  const answered = answers
    .slice(0, ANSWERS_SHOWN)
    .map((answer) => `${formatCount(answer.count)} × ${answerLabel(answer)}`);
  return (
    <>
      {status !== 'cancelling' &&
        holds.map(({ hold, count }) => (
          <Notice key={hold} tone="warn">
            {deliveries(count)} {count === 1 ? 'waits' : 'wait'}, because {HOLDS[hold]}.
          </Notice>
        ))}
      {skips.map(({ reason, count }) => (
        <Notice key={reason} tone="warn">
          {deliveries(count)} {count === 1 ? 'was' : 'were'} not sent, because {SKIPS[reason]}.
          {reason === 'disabled' && ' Once it is enabled, you can send them again.'}
        </Notice>
      ))}
      {failed > 0 && (
        <p className="text-xs text-muted">
          {answered.length > 0 && `${answered.join(', ')}${answers.length > ANSWERS_SHOWN ? ' and others' : ''}. `}
          {kind === 'bulkReplay'
            ? 'Those that were delivered before stay delivered.'
            : 'Those that failed again started over on their retry schedule.'}
        </p>
      )}
      {leftOut > 0 && (
        <p className="text-xs text-muted">
          It left out {formatCount(leftOut)} more that had been sent meanwhile, or could no longer be sent.
        </p>
      )}
    </>
  );
}

interface RecoveryProgressProps {
  recovery: RecoveryRow;
  canCancel: boolean;
  /** The heading. */
  children: ReactNode;
}

export function RecoveryProgress({ recovery, canCancel, children }: RecoveryProgressProps) {
  const { id, kind, status, total, delivered, failed, remaining, notSent, done } = recovery;
  const counts = [
    `${formatCount(delivered)} delivered`,
    `${formatCount(failed)} ${kind === 'bulkReplay' ? 'not accepted' : 'failed again'}`,
    notSent > 0 && `${formatCount(notSent)} not sent`,
    !(done && notSent > 0) && `${formatCount(remaining)} remaining`,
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
      <p className="text-muted tabular-nums">{counts.filter(Boolean).join(' · ')}</p>
      <Reasons recovery={recovery} />
    </div>
  );
}
