import { Card, LiveRefresh } from '@/app/_components/ui';
import { orNotFound } from '@/app/_lib/actor';
import { getTestState } from '@/lib/operations/endpoints/get-test-state';
import { secretRights, type SectionProps } from '../scope';
import { SettingsCard } from '../settings/settings-card';
import { refOf } from '../target';
import { Checker } from './checker';
import { SchemeFields } from './scheme-fields';
import { SecretCard } from './secret-card';
import { VerificationCode } from './verification-code';

export async function Signing(props: SectionProps) {
  const { endpoint, scope } = props;
  const { signatureScheme, customSignature } = endpoint;
  const testState = await orNotFound(getTestState(scope.actor, refOf(endpoint)));
  return (
    <div className="grid items-start gap-5 xl:grid-cols-[minmax(0,2fr)_minmax(0,3fr)]">
      <div className="flex min-w-0 flex-col gap-5">
        <SecretCard endpoint={endpoint} may={secretRights(scope)} testState={testState} />
        {scope.can('manageEndpoints') && (
          <SettingsCard
            endpoint={endpoint}
            title="Scheme"
            description="Pick the one that your receiver already verifies."
            groups={['signature']}
            shows={[signatureScheme, customSignature]}
          >
            <SchemeFields scheme={signatureScheme} endpoint={endpoint} />
          </SettingsCard>
        )}
      </div>
      <div className="flex min-w-0 flex-col gap-5">
        <VerificationCode {...props} />
        {scope.can('revealSecrets') && (
          <Card title="Signature checker" description="Paste a request that your receiver refused, and learn why.">
            <Checker target={refOf(endpoint)} asOf={Number(endpoint.updatedAt)} />
          </Card>
        )}
      </div>
      {(testState.inFlightSince || testState.pause) && <LiveRefresh />}
    </div>
  );
}
