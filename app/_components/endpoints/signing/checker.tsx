'use client';

import { useState } from 'react';
import { Field, Form, FormActions, Input, Notice, Submit, Textarea } from '@/app/_components/ui';
import type { EndpointRef } from '@/lib/access/reach';
import type { Diagnosis } from '@/lib/signing/diagnosis';
import { check } from '../actions';
import { Disclosure } from '../settings/disclosure';

const VERDICTS = {
  valid: { tone: 'ok', title: 'It verifies' },
  warning: { tone: 'warn', title: 'It verifies, but a receiver may refuse it' },
  invalid: { tone: 'danger', title: 'It does not verify' },
} as const;

/** `asOf` is when the endpoint last changed. A verdict goes with such a change, and what was pasted stays. */
export function Checker({ target, asOf }: { target: EndpointRef; asOf: number }) {
  const [checked, setChecked] = useState<{ diagnosis: Diagnosis; asOf: number }>();
  const diagnosis = checked?.asOf === asOf && checked.diagnosis;
  const onChange = () => setChecked(undefined);
  return (
    <Form action={(form) => check(target, form)} onSuccess={(diagnosis) => setChecked({ diagnosis, asOf })}>
      <Field name="headers" label="Headers that arrived" hint="As lines, JSON, a log entry or a curl command.">
        <Textarea mono placeholder={'webhook-id: msg_…\nwebhook-timestamp: …'} onChange={onChange} />
      </Field>
      <Field name="body" label="Body that arrived" hint="Exactly as your code verifies it.">
        <Textarea mono onChange={onChange} />
      </Field>
      <Disclosure summary="Check the receiver’s side too">
        <Field name="receiverSecret" label="The secret that it uses" optional>
          <Input mono autoComplete="off" onChange={onChange} />
        </Field>
        <Field name="computedSignature" label="The signature that it computed" optional>
          <Input mono autoComplete="off" onChange={onChange} />
        </Field>
      </Disclosure>
      <FormActions>
        <Submit>Check signature</Submit>
      </FormActions>
      <div role="status" className="empty:-mt-4">
        {diagnosis && <Notice {...VERDICTS[diagnosis.verdict]}>{diagnosis.message}</Notice>}
      </div>
    </Form>
  );
}
