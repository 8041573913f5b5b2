'use client';

import { type ReactNode, useState } from 'react';
import { type Answer, AttemptAnswer } from '@/app/_components/deliveries/attempt-answer';
import { Form } from '@/app/_components/ui';
import type { EndpointRef } from '@/lib/access/reach';
import { sendTest } from '../actions';

/** Sends a test with the fields in `children`, and shows the answer below them. */
export function TestForm({ target, children }: { target: EndpointRef; children: ReactNode }) {
  const [attempt, setAttempt] = useState<Answer>();
  function send(form: FormData) {
    setAttempt(undefined);
    return sendTest(target, form);
  }
  return (
    <Form action={send} onSuccess={setAttempt} className="flex flex-col gap-3">
      <div className="flex flex-wrap gap-2">{children}</div>
      <div role="status" className="empty:-mt-3">
        {attempt && <AttemptAnswer attempt={attempt} />}
      </div>
    </Form>
  );
}
