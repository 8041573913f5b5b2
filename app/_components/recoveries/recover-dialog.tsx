'use client';

import { RotateCcw } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type ComponentProps, type ReactNode, useEffect, useState } from 'react';
import { forgetParameter } from '@/app/_lib/forget-parameter';
import { formatCount } from '@/app/_lib/format';
import type { DeliveryFilter } from '@/lib/operations/deliveries/filter';
import type { RecoveryCount } from '@/lib/operations/recoveries/count-recovery';
import type { RecoveryRow } from '@/lib/operations/recoveries/rows';
import { type Period, PeriodPicker } from '../deliveries/period';
import { TroubledEndpoints } from '../deliveries/troubled-endpoints';
import { Button, Checkbox, Dialog, Form, FormActions, Notice, Submit, useCloseDialog } from '../ui';
import { count, progress, start } from './actions';
import { RecoveryProgress } from './recovery-progress';
import { useCount } from './use-count';
import { deliveries, HOLDS, WHY_NOTHING } from './wording';

const PARTS = {
  pending: 'waiting',
  failed: 'failed',
  skipped: 'skipped',
  delivered: 'delivered before',
  missing: 'never sent',
};

function Counts({ counts }: { counts?: RecoveryCount }) {
  const parts = Object.entries(PARTS).flatMap(([part, label]) => {
    const size = counts?.[part as keyof typeof PARTS];
    return size ? `${formatCount(size)} ${label}` : [];
  });
  return (
    <div role="status" className="min-h-18 rounded-lg border bg-canvas px-4 py-3">
      <p className="text-lg font-semibold tabular-nums">{counts ? deliveries(counts.total) : 'Counting…'}</p>
      {counts && <p className="text-muted">{parts.join(' · ') || 'There is nothing to send.'}</p>}
      {counts?.whyNothing.map((reason) => (
        <p key={reason} className="text-muted">
          {WHY_NOTHING[reason]}
        </p>
      ))}
      {!!counts?.underWay && <p className="text-muted">On the way already: {deliveries(counts.underWay)}.</p>}
      {!!counts?.disabled.count && (
        <p className="text-muted">Left out, for a disabled endpoint: {deliveries(counts.disabled.count)}.</p>
      )}
    </div>
  );
}

function Watch({ started }: { started: RecoveryRow }) {
  const router = useRouter();
  const close = useCloseDialog();
  const [recovery, setRecovery] = useState(started);
  useEffect(() => {
    if (recovery.done) return router.refresh();
    const timer = setTimeout(async () => {
      const result = await progress(recovery.id).catch(() => undefined);
      // A copy, so that a failed read is tried again.
      setRecovery(result?.ok ? result.data : { ...recovery });
    }, 700);
    return () => clearTimeout(timer);
  }, [recovery, router]);
  return (
    <>
      <div role="status">
        <RecoveryProgress recovery={recovery} canCancel>
          {deliveries(recovery.total)}
        </RecoveryProgress>
      </div>
      <div className="flex items-center justify-between gap-4">
        <p className="text-xs text-muted">{!recovery.done && 'It goes on if you close this page.'}</p>
        <Button autoFocus onClick={() => close?.()}>
          Done
        </Button>
      </div>
    </>
  );
}

function Recover({ filter, replay }: { filter: DeliveryFilter; replay: boolean }) {
  const [period, setPeriod] = useState<Period>({ since: filter.since, until: filter.until });
  const [includeMissing, setIncludeMissing] = useState(false);
  const [started, setStarted] = useState<RecoveryRow>();
  const chosen = { ...filter, ...period };
  const options = { kind: replay ? 'bulkReplay' : 'recover', includeMissing } as const;
  const { count: counts, error, orRecount } = useCount(count, chosen, options);
  if (started) return <Watch started={started} />;
  return (
    <Form keepOpen action={() => orRecount(start(chosen, options, counts?.counted))} onSuccess={setStarted}>
      <fieldset className="flex min-w-0 flex-wrap gap-2">
        <legend className="mb-1.5 font-medium">Events published</legend>
        <PeriodPicker value={period} onChange={setPeriod} className="basis-full" />
      </fieldset>
      {(filter.subscriber || filter.endpoint) && (
        <Checkbox
          label="Include events that were never sent"
          hint="Those that match an endpoint now, but came before it was added or its filters changed."
          checked={includeMissing}
          onChange={({ target }) => setIncludeMissing(target.checked)}
        />
      )}
      {error ? <Notice tone="danger">{error}</Notice> : <Counts counts={counts} />}
      {counts?.pauses.map((pause) => (
        <Notice key={pause} tone="warn">
          Deliveries will wait while {HOLDS[pause]}.
        </Notice>
      ))}
      {counts && <TroubledEndpoints endpoints={[...counts.disabled.endpoints, ...counts.failing]} />}
      <FormActions>
        <Submit disabled={!counts?.total}>
          {replay ? 'Replay' : 'Recover'} {counts?.total ? deliveries(counts.total) : ''}
        </Submit>
      </FormActions>
    </Form>
  );
}

interface RecoverDialogProps {
  /** Its `since` and `until` are only the first choice. One that asks for delivered deliveries makes it a replay. */
  filter: DeliveryFilter;
  trigger?: ReactNode;
  button?: ComponentProps<typeof Button>;
  /** For a page that was opened with `?recover=1`. */
  defaultOpen?: boolean;
}

export function RecoverDialog({ filter, trigger, button, defaultOpen }: RecoverDialogProps) {
  const replay = !filter.unresolved && Boolean(filter.statuses?.includes('delivered'));
  const { subscriber, endpoint, unresolved, since, until, ...narrowing } = filter;
  const description = [
    replay
      ? 'Sends these deliveries again, oldest first. Delivered ones stay delivered, whatever the answer.'
      : 'Sends waiting, failed and skipped deliveries again, oldest first, each with a fresh retry schedule.',
    !subscriber && !endpoint && 'It spans all subscribers.',
    Object.values(narrowing).some((value) => value !== undefined) && 'It takes only those that match the filter.',
  ];
  const verb = replay ? 'Replay' : 'Recover';
  return (
    <Dialog
      title={`${verb} deliveries`}
      description={description.filter(Boolean).join(' ')}
      trigger={
        trigger ?? (
          <>
            <RotateCcw />
            {verb}
          </>
        )
      }
      button={button}
      defaultOpen={defaultOpen}
      onOpenChange={() => forgetParameter('recover')}
    >
      <Recover filter={filter} replay={replay} />
    </Dialog>
  );
}
