'use client';

import type { ReactNode } from 'react';
import type { SendState } from '@/app/_components/deliveries/send-state';
import { ActionButton } from '@/app/_components/ui';
import type { Endpoint } from '@/lib/operations/endpoints/present';
import { SCHEMES } from '@/lib/signing/schemes';
import { revokeOld } from '../actions';
import { TestForm } from '../overview/test-form';
import type { Rights } from '../scope';
import { refOf } from '../target';

const STOPS = 'Only the new secret will sign. A receiver that lacks it will refuse every request until it has it.';

function Step({ number, text, children }: { number: number; text: string; children?: ReactNode }) {
  return (
    <li className="flex gap-2.5">
      <span
        aria-hidden
        className="grid size-5 shrink-0 place-items-center rounded-full bg-accent-soft text-xs font-medium text-accent-text"
      >
        {number}
      </span>
      <div className="flex min-w-0 flex-1 flex-col gap-2">
        {text}
        {children}
      </div>
    </li>
  );
}

/** How to finish a rotation that is under way. */
export function Rotation({ endpoint, may, testState }: { endpoint: Endpoint; may: Rights; testState: SendState }) {
  const ref = refOf(endpoint);
  const old = endpoint.oldSecretExpiries.length > 1 ? 'ones' : 'one';
  const test = may.test && (
    <TestForm key={Number(endpoint.updatedAt)} target={ref} state={testState} submit="Test the new secret">
      <input type="hidden" name="newestOnly" value="1" />
    </TestForm>
  );
  const finish = (trigger: string, title: string, label: string) =>
    may.rotate && (
      <ActionButton className="self-start" action={() => revokeOld(ref)} confirm={{ title, description: STOPS, label }}>
        {trigger}
      </ActionButton>
    );

  if (SCHEMES[endpoint.signatureScheme].several) {
    return (
      <>
        <p className="text-muted">Until then, requests carry both signatures. Give the receiver the new one in time.</p>
        {test}
        {finish('Revoke old secrets', 'Revoke the old secrets now?', 'Revoke')}
      </>
    );
  }
  return (
    <>
      <p className="text-muted">Until then, the old secret signs every request. To switch without losing one:</p>
      <ol className="flex flex-col gap-3">
        <Step number={1} text={`Make the receiver accept the new secret as well as the old ${old}.`} />
        <Step number={2} text="Send a test that is signed with the new secret.">
          {test}
        </Step>
        <Step number={3} text="Switch, then remove the old secret from the receiver.">
          {finish('Switch now', 'Switch to the new secret?', 'Switch')}
        </Step>
      </ol>
    </>
  );
}
