import { formatDuration } from '@/app/_lib/format';
import { type Cause, explain } from '@/lib/outbound/causes';
import { Notice } from '../ui';

export interface Answer {
  statusCode: number;
  /** Null once expunged. */
  response: string | null;
  durationMs: number;
  cause: Cause | null;
  detail: string | null;
}

/** Plain, and not a `CodeBlock`, which would bring the highlighter into the browser. */
export function PlainText({ label, children }: { label: string; children: string }) {
  return (
    <pre
      tabIndex={0}
      role="group"
      aria-label={label}
      className="max-h-56 overflow-auto rounded-lg border bg-canvas px-3 py-2 text-xs leading-5 wrap-anywhere whitespace-pre-wrap"
    >
      {children}
    </pre>
  );
}

export function ResponseBody({ attempt: { response, statusCode } }: { attempt: Answer }) {
  if (response) return <PlainText label="Response body">{response}</PlainText>;
  if (statusCode === 0) return null;
  return (
    <p className="text-xs text-muted">
      {response === null ? 'The response was expunged.' : 'The response had no body.'}
    </p>
  );
}

/** What the receiver answered to a request that was just made. */
export function AttemptAnswer({ attempt }: { attempt: Answer }) {
  const { cause, statusCode, durationMs } = attempt;
  const failure = cause && explain({ ...attempt, cause });
  return (
    <div className="flex flex-col gap-2">
      {failure ? (
        <Notice tone="danger" title={failure.what}>
          {failure.advice}
        </Notice>
      ) : (
        <Notice tone="ok">
          The endpoint answered {statusCode} in {formatDuration(durationMs)}.
        </Notice>
      )}
      <ResponseBody attempt={attempt} />
    </div>
  );
}
