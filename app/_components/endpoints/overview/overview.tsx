import { Send } from 'lucide-react';
import { RecentDeliveries } from '@/app/_components/deliveries/recent-deliveries';
import type { SendState } from '@/app/_components/deliveries/send-state';
import { RunningRecoveries } from '@/app/_components/recoveries/running-recoveries';
import { AttemptStatsPanel, rangeOf } from '@/app/_components/stats/attempt-stats';
import { Card, LiveRefresh, Select } from '@/app/_components/ui';
import { orNotFound } from '@/app/_lib/actor';
import { getTestState } from '@/lib/operations/endpoints/get-test-state';
import { getTrouble } from '@/lib/operations/endpoints/get-trouble';
import { getEndpointHealth } from '@/lib/operations/stats/endpoint-health';
import { getStats } from '@/lib/operations/stats/get-stats';
import { testTypesOf } from '../catalog';
import { secretRights, type SectionProps } from '../scope';
import { SecretCard } from '../signing/secret-card';
import { refOf } from '../target';
import { Configuration } from './configuration';
import { Notices } from './notices';
import { TestForm } from './test-form';
import { Undelivered } from './undelivered';

async function TestCard({ scope, endpoint, state }: SectionProps & { state: SendState }) {
  const submit = (
    <>
      <Send />
      Send test event
    </>
  );
  return (
    <Card title="Try the endpoint" description="One real, signed request. It is never retried.">
      <TestForm target={refOf(endpoint)} state={state} submit={submit}>
        <Select name="eventType" aria-label="Event type to test" className="flex-1 basis-32">
          {(await testTypesOf(scope, endpoint)).map((name) => (
            <option key={name}>{name}</option>
          ))}
        </Select>
      </TestForm>
    </Card>
  );
}

/** On a phone it reads in the order of an incident: what broke, what is behind, try the fix. */
export async function Overview(props: SectionProps) {
  const { scope, endpoint, path, query } = props;
  const { actor, base } = scope;
  const ref = refOf(endpoint);
  const [trouble, testState, health, stats] = await orNotFound(
    Promise.all([
      getTrouble(actor, ref),
      getTestState(actor, ref),
      getEndpointHealth(actor, ref.subscriber),
      getStats(actor, ref, { range: rangeOf(query) }),
    ]),
  );
  const column = 'flex min-w-0 flex-col gap-5';
  return (
    <>
      <Notices {...props} {...trouble} />
      <RunningRecoveries actor={actor} base={base} {...ref} />
      <div className="grid items-start gap-5 xl:grid-cols-[minmax(0,1fr)_24rem]">
        <div className={column}>
          <Undelivered {...props} health={health.get(endpoint.id)} />
          {scope.can('sendTests') && <TestCard {...props} state={testState} />}
          <RecentDeliveries actor={actor} filter={ref} base={base} limit={5} />
        </div>
        <div className={column}>
          <SecretCard endpoint={endpoint} may={secretRights(scope)} testState={testState} />
          <Configuration endpoint={endpoint} />
        </div>
      </div>
      <AttemptStatsPanel stats={stats} path={path} query={{ ...query, recover: undefined }} />
      <LiveRefresh />
    </>
  );
}
