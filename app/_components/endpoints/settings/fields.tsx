import { Checkbox, Field, Input, SecretInput, Select } from '@/app/_components/ui';
import { config } from '@/lib/config';
import { MASK } from '@/lib/engine/credentials';
import type { Endpoint } from '@/lib/operations/endpoints/present';
import { PairsField } from './pairs-field';

// Without an endpoint, these are the fields of a new one. read-form.ts reads them.
type Props = { endpoint?: Endpoint };

export function DestinationFields({ endpoint }: Props) {
  return (
    <>
      <Field
        name="url"
        label="Endpoint URL"
        hint="Each event arrives here as a POST. Any 2xx answer counts as delivered."
      >
        <Input
          mono
          inputMode="url"
          placeholder="https://example.com/webhooks"
          autoComplete="off"
          defaultValue={endpoint?.address}
        />
      </Field>
      <Field name="description" label="Description" optional>
        <Input autoComplete="off" defaultValue={endpoint?.description} />
      </Field>
    </>
  );
}

export function RequestFields({ endpoint }: Props) {
  const { username, password } = endpoint?.basicAuth ?? {};
  return (
    <>
      <Field name="contentType" label="Body format">
        <Select defaultValue={endpoint?.contentType}>
          <option value="json">JSON</option>
          <option value="form">Form, with the JSON in a field named payload</option>
        </Select>
      </Field>
      <div className="grid gap-4 sm:grid-cols-2">
        <Field name="basicAuth.username" label="Basic auth user name" optional>
          {username === MASK ? (
            <SecretInput mono autoComplete="off" noun="user name" mask={username} />
          ) : (
            <Input mono autoComplete="off" defaultValue={username} />
          )}
        </Field>
        <Field name="basicAuth.password" label="Basic auth password" optional>
          <SecretInput type="password" autoComplete="new-password" noun="password" mask={password} />
        </Field>
      </div>
      <PairsField
        name="headers"
        label="Custom headers"
        noun="header"
        secret
        initial={endpoint?.headers}
        hint="Such as an API key. Values and the password are stored encrypted, and are never shown again."
      />
    </>
  );
}

export function ChannelsField({ endpoint }: Props) {
  return (
    <Field
      name="channels"
      label="Channels"
      optional
      hint="Separate them with commas. With channels, the endpoint gets only events that share one."
    >
      <Input mono defaultValue={endpoint?.channels.join(', ')} />
    </Field>
  );
}

const UNITS = Object.entries({ d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000 });

/** As it could be typed, so without rounding. */
function writeWait(wait: number) {
  const [unit, size] = UNITS.find(([, size]) => wait % size === 0) ?? ['ms', 1];
  return `${wait / size}${unit}`;
}

export const defaultSchedule = () => config().RETRY_SCHEDULE.map(writeWait).join(',') || 'none';

export function DeliveryFields({ endpoint }: Required<Props>) {
  return (
    <>
      <Field
        name="retrySchedule"
        label="Retry schedule"
        optional
        hint="The waits between attempts: up to 30, of at most 7d each, or the word none."
      >
        <Input mono placeholder={defaultSchedule()} defaultValue={endpoint.retrySchedule ?? ''} />
      </Field>
      <div className="grid gap-4 sm:grid-cols-2">
        <Field name="timeoutSeconds" label="Timeout" optional hint="Seconds to wait for an answer, from 1 to 120.">
          <Input
            inputMode="numeric"
            placeholder={String(config().REQUEST_TIMEOUT / 1000)}
            defaultValue={endpoint.timeoutSeconds ?? ''}
          />
        </Field>
        <Field name="throttleRate" label="Throttle" optional hint="Requests a second. Waiting spends no attempts.">
          <Input inputMode="numeric" placeholder="No limit" defaultValue={endpoint.throttleRate ?? ''} />
        </Field>
      </div>
      <Checkbox
        name="ordered"
        label="Deliver in order"
        hint="One event at a time. A failing delivery holds the line until it succeeds, is exhausted or is skipped."
        defaultChecked={endpoint.ordered}
      />
    </>
  );
}

export function LabelFields({ endpoint }: Required<Props>) {
  return (
    <>
      <Field
        name="uid"
        label="Uid"
        optional
        hint="Your own name for the endpoint. The API takes it in place of the id."
      >
        <Input mono defaultValue={endpoint.uid ?? ''} />
      </Field>
      <PairsField name="metadata" label="Metadata" noun="entry" initial={endpoint.metadata} />
    </>
  );
}
