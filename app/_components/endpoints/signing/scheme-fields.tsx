'use client';

import { useState } from 'react';
import { Field, Input, Notice, Select } from '@/app/_components/ui';
import type { Endpoint } from '@/lib/operations/endpoints/present';
import {
  type CustomSignature,
  SCHEMES,
  SIGNATURE_ALGORITHMS,
  SIGNATURE_ENCODINGS,
  SIGNATURE_SCHEMES,
  type SignatureScheme,
} from '@/lib/signing/schemes';
import { schemeChangeAdvice } from '@/lib/verification-samples/receiver-steps';
import { PairsField } from '../settings/pairs-field';

const options = (values: readonly string[]) => values.map((value) => <option key={value}>{value}</option>);

function CustomFields({ custom }: { custom: CustomSignature }) {
  return (
    <div className="flex flex-col gap-4 rounded-lg border bg-canvas p-3">
      <div className="grid gap-4 sm:grid-cols-2">
        <Field name="customSignature.header" label="Signature header">
          <Input mono defaultValue={custom.header} />
        </Field>
        <Field name="customSignature.value" label="Its value">
          <Input mono defaultValue={custom.value} />
        </Field>
        <Field name="customSignature.algorithm" label="HMAC hash">
          <Select defaultValue={custom.algorithm}>{options(SIGNATURE_ALGORITHMS)}</Select>
        </Field>
        <Field name="customSignature.encoding" label="Encoding">
          <Select defaultValue={custom.encoding}>{options(SIGNATURE_ENCODINGS)}</Select>
        </Field>
      </div>
      <Field
        name="customSignature.signed"
        label="Signed bytes"
        hint="{body}, with any of {id}, {timestamp}, {timestampMs}, {eventType}, {eventId} and {url}. Type \n for a line break."
      >
        <Input mono defaultValue={custom.signed.replaceAll('\n', '\\n')} />
      </Field>
      <PairsField name="customSignature.headers" label="Further headers" noun="template" initial={custom.headers} />
    </div>
  );
}

function secretAdvice({ signatureScheme: from, standardSecret, oldSecretExpiries }: Endpoint, to: SignatureScheme) {
  const replaced = from === 'ed25519' || to === 'ed25519' || (to === 'standard' && !standardSecret);
  if (replaced) return 'The present secret does not suit it, so the endpoint gets a new one.';
  if (oldSecretExpiries.length === 0 || SCHEMES[to].several) return 'The secret stays the same.';
  return SCHEMES[from].several
    ? 'It has room for one signature, so the rotation ends now: only the new secret signs, and the receiver must have it.'
    : 'The old secret keeps signing until the rotation ends, unless you import one below.';
}

interface Props {
  scheme: SignatureScheme;
  /** Absent for a new endpoint. */
  endpoint?: Endpoint;
}

export function SchemeFields({ scheme: saved, endpoint }: Props) {
  const [scheme, setScheme] = useState(saved);
  const changing = endpoint && scheme !== saved;
  return (
    <>
      <Field name="signatureScheme" label="Signature scheme" hint={SCHEMES[scheme].description}>
        <Select defaultValue={saved} onChange={(event) => setScheme(event.target.value as SignatureScheme)}>
          {SIGNATURE_SCHEMES.map((name) => (
            <option key={name} value={name}>
              {SCHEMES[name].label}
            </option>
          ))}
        </Select>
      </Field>
      {scheme === 'custom' && <CustomFields custom={endpoint?.customSignature ?? SCHEMES.custom} />}
      {changing && (
        <Notice tone="warn" title="This applies from the next request">
          {scheme === 'custom' ? 'The receiver must verify the header described above.' : schemeChangeAdvice(scheme)}{' '}
          {secretAdvice(endpoint, scheme)}
        </Notice>
      )}
      {(changing || !endpoint) && (
        <Field name="secret" label="Import a secret" optional hint="Paste the one that your receiver already has.">
          <Input mono autoComplete="off" />
        </Field>
      )}
    </>
  );
}
