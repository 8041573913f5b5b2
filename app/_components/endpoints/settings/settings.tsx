import type { SectionProps } from '../scope';
import { DeliveryFields, DestinationFields, LabelFields, RequestFields } from './fields';
import { SettingsCard } from './settings-card';

export function Settings({ endpoint }: SectionProps) {
  return (
    <>
      <SettingsCard
        endpoint={endpoint}
        title="Destination"
        description="Moving to another host or port asks for the password and header values again."
        groups={['destination', 'request']}
        shows={[endpoint.url, endpoint.description, endpoint.contentType, endpoint.secretStamps]}
      >
        <DestinationFields endpoint={endpoint} />
        <RequestFields endpoint={endpoint} />
      </SettingsCard>
      <SettingsCard
        endpoint={endpoint}
        title="Delivery"
        description="An empty field uses the default that it shows."
        groups={['delivery']}
        shows={[endpoint.retrySchedule, endpoint.timeoutSeconds, endpoint.throttleRate, endpoint.ordered]}
      >
        <DeliveryFields endpoint={endpoint} />
      </SettingsCard>
      <SettingsCard endpoint={endpoint} title="Labels" groups={['labels']} shows={[endpoint.uid, endpoint.metadata]}>
        <LabelFields endpoint={endpoint} />
      </SettingsCard>
    </>
  );
}
