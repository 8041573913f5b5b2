'use client';

import { type ReactNode, useState } from 'react';
import { CodeBlock, Form, Notice, Time } from '@/app/_components/ui';
import { formatDuration } from '@/app/_lib/format';
import type { EndpointRef } from '@/lib/access/reach';
import type { TestAttempt } from '@/lib/operations/endpoints/send-test-event';
import { sendTest } from '../actions';

function Answer({ attempt: { statusCode, durationMs, explanation, response, attemptedAt } }: { attempt: TestAttempt }) {
  return (
    <>
      <Notice tone={explanation ? 'danger' : 'ok'} title={explanation?.what ?? `The endpoint answered ${statusCode}.`}>
        {explanation && <p>{explanation.advice}</p>}
        <p className="text-xs text-muted">
          Sent <Time value={attemptedAt} />, took {formatDuration(durationMs)}
        </p>
      </Notice>
      {response && <CodeBlock wrap label="test response" title="Response" code={response} className="[&_pre]:max-h-40" />}
    </>
  );
}

/** Sends a test with the fields in `children`, and shows the answer below them. */
export function TestForm({ target, children }: { target: EndpointRef; children: ReactNode }) {
  const [attempt, setAttempt] = useState<TestAttempt>();
  function send(form: FormData) {
    setAttempt(undefined);
    return sendTest(target, form);
  }
  return (
    <Form action={send} onSuccess={setAttempt} className="flex flex-col gap-3">
      <div className="flex flex-wrap gap-2">{children}</div>
      <div role="status" className="flex flex-col gap-3 empty:-mt-3">
        {attempt && <Answer attempt={attempt} />}
      </div>
    </Form>
  );
}
