'use client';

import { RefreshCw } from 'lucide-react';
import { useState } from 'react';
import { Dialog, Field, Form, FormActions, Input, Notice, Select, Submit } from '@/app/_components/ui';
import type { Endpoint } from '@/lib/operations/endpoints/present';
import { SCHEMES } from '@/lib/signing/schemes';
import { type Keys, rotate } from '../actions';
import { refOf } from '../target';

interface Props {
  endpoint: Endpoint;
  onRotated: (keys: Keys) => void;
}

const HOUR = 3600;
const GRACE_PERIODS = [
  [HOUR, '1 hour'],
  [24 * HOUR, '24 hours'],
  [72 * HOUR, '3 days'],
  [168 * HOUR, '7 days'],
  [0, 'None: the secret has leaked'],
] as const;

function RotateForm({ endpoint, onRotated }: Props) {
  const [grace, setGrace] = useState(24 * HOUR);
  const hint = SCHEMES[endpoint.signatureScheme].several
    ? 'Until it ends, each request is signed with both secrets, so the receiver can change over at any time.'
    : 'This scheme has room for one signature. The old secret keeps signing until this ends or you switch.';
  return (
    <Form action={(form) => rotate(refOf(endpoint), form)} onSuccess={onRotated}>
      <Field name="gracePeriodSeconds" label="Grace period" hint={grace > 0 && hint}>
        <Select value={grace} onChange={(event) => setGrace(Number(event.target.value))}>
          {GRACE_PERIODS.map(([seconds, label]) => (
            <option key={seconds} value={seconds}>
              {label}
            </option>
          ))}
        </Select>
      </Field>
      {grace === 0 && (
        <Notice tone="warn">
          All old secrets stop signing now. Deliveries fail, and are retried, until the receiver has the new one.
        </Notice>
      )}
      <Field name="key" label="Import a secret" optional hint="Leave this empty to have a strong one generated.">
        <Input mono autoComplete="off" />
      </Field>
      <FormActions>
        <Submit>Rotate</Submit>
      </FormActions>
    </Form>
  );
}

export function RotateDialog(props: Props) {
  const trigger = (
    <>
      <RefreshCw />
      Rotate secret
    </>
  );
  return (
    <Dialog title="Rotate the secret" trigger={trigger}>
      <RotateForm {...props} />
    </Dialog>
  );
}
