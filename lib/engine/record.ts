import { setTimeout as sleep } from 'node:timers/promises';
import { batcher } from '@/lib/batcher';
import { config } from '@/lib/config';
import { isUnavailable, isUniqueViolation } from '@/lib/db/errors';
import { timeOfId } from '@/lib/ids';
import { log } from '@/lib/log';
import type { Attempt } from './attempt';
import { counters } from './counters';
import { disableAutomatically } from './endpoint-state';
import type { Job } from './job';
import { watched } from './progress';
import { retryWait } from './retry';
import { type HealthRow, loggedAmong, type Outcome, recordResults, type ResultRow } from './sql/record-results';
import { wakeJob } from './wake';

/** Holds no payload, so that results which wait for the database take little memory. */
export interface Result {
  row: ResultRow;
  /** The endpoint's URL at the time, if it answered 410. */
  goneUrl?: string;
}

/** A 4xx, other than those that ask for patience. */
const isRefusal = (status: number) => status >= 400 && status < 500 && status !== 408 && status !== 429;

function waitAfter({ endpoint, lease, replay }: Job, { cause, statusCode, retryAfterMs }: Attempt) {
  if (!cause || !lease) return undefined;
  // A receiver may refuse what it already has. In a line, a replay's retries would hold up live events with no alert.
  if (replay && (isRefusal(statusCode) || endpoint.ordered)) return undefined;
  // After a catch-up the row goes back to its former due time.
  if (lease.catchingUp) return retryAfterMs ?? 0;
  return retryWait(endpoint.schedule, lease.step, retryAfterMs) ?? undefined;
}

function outcomeOf({ lease }: Job, { cause }: Attempt, wait?: number): Outcome {
  if (!cause) return 'delivered';
  if (!lease) return 'failed by hand';
  return wait === undefined ? 'exhausted' : 'retry';
}

export function resultOf(job: Job, attempt: Attempt): Result {
  const { endpoint, event, lease, test, replay } = job;
  const wait = waitAfter(job, attempt);
  const row: ResultRow = {
    id: attempt.id,
    event: event.id,
    endpoint: endpoint.id,
    subscriber: endpoint.subscriber.id,
    type: event.eventType,
    url: attempt.url,
    headers: attempt.requestHeaders,
    status: attempt.statusCode,
    response: attempt.response,
    ms: attempt.durationMs,
    cause: attempt.cause ?? undefined,
    detail: attempt.detail ?? undefined,
    test: test || undefined,
    replay: replay || undefined,
    lease: lease?.token,
    recovery: lease?.recoveryId ?? undefined,
    outcome: outcomeOf(job, attempt, wait),
    wait,
  };
  return { row, goneUrl: attempt.cause === 'gone' && !test && !replay ? endpoint.url : undefined };
}

/** In id order, which is the order of locking. A failed test or replay, or a fault of ours, is not held against the endpoint. */
function healthOf(rows: ResultRow[]) {
  const health = new Map<string, HealthRow>();
  for (const { id, event, endpoint, cause, test, replay } of rows) {
    if (!cause) health.set(endpoint, { endpoint, delivered: event });
    else if (!test && !replay && cause !== 'internal') {
      health.set(endpoint, { endpoint, failedAt: timeOfId(id), ...health.get(endpoint), cause });
    }
  }
  return [...health.keys()].sort().map((endpoint) => health.get(endpoint)!);
}

const inKeyOrder = (a: ResultRow, b: ResultRow) =>
  (a.event === b.event ? a.endpoint < b.endpoint : a.event < b.event) ? -1 : 1;

async function recordTogether(results: Result[]) {
  const rows = results.map(({ row }) => row);
  const recorded = await recordResults(rows.toSorted(inKeyOrder), healthOf(rows), config().DISABLE_AFTER);
  const failures = rows.filter((row) => row.cause).length;
  counters().delivered += rows.length - failures;
  counters().failedAttempts += failures;
  counters().exhausted += recorded.exhausted;
  if (recorded.catchUp) wakeJob('catch-up');

  // Apart from the statement, since it locks the subscriber first. If it is lost, the next failure repeats it.
  const doomed = new Map<string, Result>();
  for (const result of results) {
    const { endpoint, cause } = result.row;
    if (result.goneUrl || (cause && recorded.hopeless.includes(endpoint))) doomed.set(endpoint, result);
  }
  for (const { row, goneUrl } of doomed.values()) {
    await disableAutomatically(row, goneUrl).catch((err) => log().warn({ err }, 'An endpoint could not be disabled'));
  }
}

/** When only the answer to a commit was lost, its results come again, among new ones. */
async function recordOnce(groups: Result[][]) {
  const results = groups.flat();
  await recordTogether(results).catch(async (error) => {
    if (!isUniqueViolation(error)) throw error;
    const logged = await loggedAmong(results.map(({ row }) => row));
    await recordTogether(results.filter(({ row }) => !logged.has(row.id)));
  });
  return [];
}

const options = {
  run: (groups: Result[][]) => watched('recording', () => recordOnce(groups)),
  weigh: (group: Result[]) => group.reduce((sum, { row }) => sum + (1000 + row.response.length) / 3e6, 0),
  splitOn: (error: unknown) => !isUnavailable(error),
};

// Nobody waits for most results, and a large batch costs far less per row.
const recordSoon = batcher<Result[], void>({ ...options, gatherMs: 100 });
export const recordNow = batcher<Result[], void>(options);

const MAX_FAULTS = 10;

/** Outlasts any outage of the database, because giving up would send the delivery again. */
export async function record(results: Result[], urgent: boolean): Promise<unknown> {
  for (let faults = 0; faults < MAX_FAULTS; await sleep(500)) {
    try {
      return await (urgent ? recordNow : recordSoon)(results);
    } catch (err) {
      if (isUnavailable(err)) continue;
      if (results.length > 1) return Promise.all(results.map((result) => record([result], urgent)));
      const result = results[0]!;
      log().error({ err, attemptId: result.row.id }, 'An attempt could not be recorded');
      if (++faults > 1) result.row = { ...result.row, response: '', detail: undefined };
    }
  }
}
