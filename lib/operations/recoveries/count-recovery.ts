import type { Actor } from '@/lib/access/actor';
import { sql } from '@/lib/db/client';
import { bulkQuery } from '@/lib/operations/deliveries/bulk-query';
import { sumByStatus } from '@/lib/operations/deliveries/count-deliveries';
import { type Counted, countFixed } from '@/lib/operations/deliveries/counted';
import type { DeliveryFilterInput } from '@/lib/operations/deliveries/filter';
import type { Status } from '@/lib/operations/deliveries/filter-params';
import { deliveriesSql } from '@/lib/operations/deliveries/filter-sql';
import { limitSubscriber } from '@/lib/operations/deliveries/limits';
import type { Cause } from '@/lib/outbound/causes';
import { PAUSE, type Pause } from './holds';
import { countMissing } from './missing';
import {
  deliveriesOf,
  reachSelection,
  RECOVERABLE,
  type RecoveryOptions,
  type Selection,
  UNDER_WAY,
} from './selection';
import { whyNothing } from './why-nothing';

interface Group {
  subscriberId: string;
  endpointId: string;
  url: string;
  disabled: boolean;
  failingSince: Date | null;
  lastCause: Cause | null;
  status: Status;
  underWay: boolean;
  pause: Pause | null;
  count: number;
}

function someEndpoints(groups: Group[]) {
  const byId = new Map(
    groups.map(({ status, underWay, pause, count, ...endpoint }) => [endpoint.endpointId, endpoint]),
  );
  return [...byId.values()].slice(0, 5);
}

async function countParts(selection: Selection) {
  const groups = await bulkQuery<Group>(sql`
    select p.subscriber_id as "subscriberId", p.id as "endpointId", p.url, p.disabled_reason is not null as disabled,
      p.failing_since as "failingSince", p.last_cause as "lastCause", g.status, g.under_way as "underWay", g.count,
      ${PAUSE} as pause
    from (
      select endpoint_id, status, ${UNDER_WAY} as under_way, count(*)::int
      from ${deliveriesSql(deliveriesOf(selection))} d
      where ${RECOVERABLE} group by 1, 2, 3
    ) g join hookwell.endpoint p on p.id = g.endpoint_id and p.deleted_at is null`);
  const taken = groups.filter((group) => !group.disabled && !group.underWay);
  const counts = sumByStatus(taken);
  const missing = selection.includeMissing ? await countMissing(selection.filter) : 0;
  const disabled = groups.filter((group) => group.disabled);
  return {
    ...counts,
    missing,
    total: counts.total + missing,
    /** Left out of the total, since they are on their way already. */
    underWay: sumByStatus(groups.filter((group) => !group.disabled && group.underWay)).total,
    /** Left out of the total until their endpoints are enabled. */
    disabled: { count: sumByStatus(disabled).total, endpoints: someEndpoints(disabled) },
    /** The pauses under which some of the total would wait. */
    pauses: [...new Set(taken.flatMap(({ pause }) => pause ?? []))],
    failing: someEndpoints(groups.filter((group) => !group.disabled && group.failingSince)),
  };
}

export const countSelection = (selection: Selection, earlier?: Counted) =>
  countFixed(selection.filter, (filter) => countParts({ ...selection, filter }), earlier);

export type RecoveryCount = Awaited<ReturnType<typeof countRecovery>>;

/** How many deliveries `startRecovery` would queue, given the same arguments and this answer's `counted`. */
export async function countRecovery(actor: Actor, which: DeliveryFilterInput, options: RecoveryOptions = {}) {
  const selection = await reachSelection(actor, which, options);
  await limitSubscriber(actor, 'recoveryCount', selection.filter.subscriber);
  const { counts, counted } = await countSelection(selection);
  const matchesNone = counts.total + counts.underWay + counts.disabled.count === 0;
  return { ...counts, counted, whyNothing: matchesNone ? await whyNothing(actor, selection) : [] };
}
