import { ChevronRight, CircleCheck, CircleX, Clock, Signpost } from 'lucide-react';
import { formatDuration } from '@/app/_lib/format';
import type { AttemptRow } from '@/lib/operations/deliveries/attempt-rows';
import type { DeliveryDetail } from '@/lib/operations/deliveries/get-delivery';
import { endpointUrlOf } from '@/lib/operations/deliveries/sent-to';
import { Badge, Copyable, Detail, Details, Time } from '../ui';
import { PlainText, ResponseBody } from './attempt-answer';
import { answerLabel, NextAttempt } from './status';

const STEP =
  'relative pb-3 pl-6 before:absolute before:top-6 before:bottom-0 before:left-[7.5px] before:border-l last:pb-0 last:before:hidden';
const MARK = 'absolute top-1 left-0';

const To = ({ url }: { url: string }) => (
  <span className="block w-full text-xs wrap-anywhere text-muted">To {url}</span>
);

function Attempt({ attempt, latest, showUrl }: { attempt: AttemptRow; latest: boolean; showUrl: boolean }) {
  const { explanation } = attempt;
  return (
    <li className={STEP}>
      {explanation ? <CircleX className={`${MARK} text-danger`} /> : <CircleCheck className={`${MARK} text-ok`} />}
      <details open={latest} className="group">
        <summary className="flex min-h-6 list-none flex-wrap items-center gap-x-2 rounded">
          <span className="font-medium">{explanation ? answerLabel(attempt) : `${attempt.statusCode} Delivered`}</span>
          {attempt.manual && <Badge>Manual</Badge>}
          <span className="ml-auto text-xs text-muted tabular-nums">
            {formatDuration(attempt.durationMs)} · <Time value={attempt.attemptedAt} />
          </span>
          <ChevronRight className="size-3.5 text-muted transition-transform group-open:rotate-90" />
          {showUrl && <To url={endpointUrlOf(attempt)} />}
        </summary>
        <div className="mt-1 flex flex-col gap-2">
          {explanation && (
            <p>
              {explanation.what} <span className="text-muted">{explanation.advice}</span>
            </p>
          )}
          <ResponseBody attempt={attempt} />
          <details>
            <summary className="min-h-6 w-fit rounded text-xs leading-6 text-muted hover:text-ink">
              Request headers
            </summary>
            <PlainText label="Request headers">{`POST ${attempt.url}\n${attempt.requestHeaders}`}</PlainText>
            <Details className="mt-2 text-xs">
              <Detail label="Sent">
                <Time value={attempt.attemptedAt} format="exact" />
              </Detail>
              <Detail label="Attempt">
                <Copyable value={attempt.id} label="Copy attempt id" />
              </Detail>
            </Details>
          </details>
        </div>
      </details>
    </li>
  );
}

/** Newest first, under the attempt that is still to come. */
export function AttemptTimeline({ delivery }: { delivery: DeliveryDetail }) {
  const { attempts, attemptCount, status, currentUrl } = delivery;
  if (attempts.length === 0 && status !== 'pending') return <p className="text-muted">No request was made.</p>;
  const moved = attempts.some((attempt) => endpointUrlOf(attempt) !== currentUrl);
  return (
    <ol aria-label="Attempts">
      {status === 'pending' && (
        <li className={`${STEP} leading-6 text-muted`}>
          <Clock className={MARK} />
          {attempts.length ? 'Next retry' : 'First attempt'} <NextAttempt delivery={delivery} />
          {moved && <To url={currentUrl} />}
        </li>
      )}
      {moved && status !== 'pending' && (
        <li className={`${STEP} leading-6 wrap-anywhere text-muted`}>
          <Signpost className={MARK} />
          The endpoint is now at {currentUrl}
        </li>
      )}
      {attempts.map((attempt, index) => (
        <Attempt key={attempt.id} attempt={attempt} latest={index === 0} showUrl={moved} />
      ))}
      {attemptCount > attempts.length && (
        <li className={`${STEP} text-muted`}>And {attemptCount - attempts.length} earlier, which the API lists.</li>
      )}
    </ol>
  );
}
