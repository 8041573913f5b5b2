import { Card } from '@/app/_components/ui';
import { endpointStamps } from '@/lib/operations/endpoints/edit-endpoint';
import { formatPayload } from '@/lib/payload';
import { choicesOf, exampleFor } from '../catalog';
import type { SectionProps } from '../scope';
import { refOf } from '../target';
import { EventTypePicker } from './event-type-picker';
import { ChannelsField } from './fields';
import { PayloadFilterForm } from './payload-filter-form';
import { SettingsCard } from './settings-card';

export async function Filters({ scope, endpoint }: SectionProps) {
  const { eventTypes, channels, payloadFilter } = endpoint;
  const example = await exampleFor(scope, endpoint);
  return (
    <>
      <SettingsCard endpoint={endpoint} title="Events" groups={['selection']} shows={[eventTypes, channels]}>
        <EventTypePicker choices={await choicesOf(scope)} selected={eventTypes} />
        <ChannelsField endpoint={endpoint} />
      </SettingsCard>
      <Card title="Payload filter" description="Receive only the events whose payload matches." className="max-w-3xl">
        <PayloadFilterForm
          target={refOf(endpoint)}
          stamps={endpointStamps(endpoint)}
          saved={payloadFilter ?? ''}
          example={example ? formatPayload(example) : ''}
        />
      </Card>
    </>
  );
}
