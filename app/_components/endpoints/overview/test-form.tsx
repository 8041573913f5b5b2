'use client';

import { type ReactNode, useState } from 'react';
import { type Answer, AttemptAnswer } from '@/app/_components/deliveries/attempt-answer';
import { InFlight, PauseNotice, type SendState } from '@/app/_components/deliveries/send-state';
import { Form, Submit } from '@/app/_components/ui';
import type { EndpointRef } from '@/lib/access/reach';
import { sendTest } from '../actions';

interface Props {
  target: EndpointRef;
  state: SendState;
  /** The content of the button. */
  submit: ReactNode;
  /** The fields. */
  children: ReactNode;
}

/** Sends a test, and shows the answer below its fields. */
export function TestForm({ target, state: { pause, inFlightSince }, submit, children }: Props) {
  const [attempt, setAttempt] = useState<Answer>();
  function send(form: FormData) {
    setAttempt(undefined);
    return sendTest(target, form);
  }
  return (
    <Form action={send} onSuccess={setAttempt} className="flex flex-col gap-3">
      <PauseNotice pause={pause} what="A test event" />
      <div className="flex flex-wrap gap-2">
        {children}
        <Submit variant="secondary" disabled={pause === 'holds'} {...(inFlightSince && { pending: true })}>
          {submit}
        </Submit>
      </div>
      <div role="status" className="empty:-mt-3">
        {inFlightSince ? (
          <InFlight what="A test event" since={inFlightSince} />
        ) : (
          attempt && <AttemptAnswer attempt={attempt} />
        )}
      </div>
    </Form>
  );
}
