import { collectDefaultMetrics, Counter, Gauge, Registry } from 'prom-client';
import type { Actor } from '@/lib/access/actor';
import { counters } from '@/lib/engine/counters';
import { once } from '@/lib/once';
import { countDeliveries } from '@/lib/operations/deliveries/count-deliveries';
import { countRejections } from '@/lib/operations/events/inbox-rejections';
import { getQueueStatus, MAX_COUNTED } from '@/lib/operations/stats/queue-status';

/** Node's own metrics watch the event loop, so they start only with the first scrape. */
const nodeMetrics = once('nodeMetrics', () => {
  const register = new Registry();
  collectDefaultMetrics({ register });
  return register;
});

export async function answerMetrics(actor: Actor) {
  const queue = await getQueueStatus(actor);
  const failures = await countDeliveries(actor, { unresolved: true, statuses: ['failed'] });
  const rejections = await countRejections(actor);
  const { accepted, rejected, delivered, failedAttempts, exhausted, inFlight } = counters();
  const ranAt = Math.max(Number(queue.workerRanAt), Number(queue.cronRanAt));

  const registry = new Registry();
  const named = (name: string, help: string) => ({ name: `hookwell_${name}`, help, registers: [registry] });
  const counter = (name: string, value: number, help: string) => new Counter(named(name, help)).inc(value);
  const gauge = (name: string, value: number, help: string) => new Gauge(named(name, help)).set(value);

  counter('events_accepted_total', accepted, 'Events that this process accepted.');
  counter('events_rejected_total', rejected, 'Events from hookwell.publish() that this process rejected.');
  counter('attempts_succeeded_total', delivered, 'Attempts by this process that succeeded.');
  counter('attempts_failed_total', failedAttempts, 'Attempts by this process that failed.');
  counter('deliveries_exhausted_total', exhausted, 'Deliveries whose last retry failed in this process.');
  gauge('requests_in_flight', inFlight, 'Requests that this process is sending now.');
  gauge('queue_depth', queue.waiting, `Pending deliveries in the install, counted up to ${MAX_COUNTED}.`);
  gauge('oldest_due_seconds', (queue.oldestDueMs ?? 0) / 1000, 'How long the oldest due delivery has waited.');
  gauge('failed_deliveries', failures.failed, 'Exhausted deliveries that are neither recovered nor dismissed.');
  gauge('rejected_events', rejections, 'Rejected events that are neither tried again nor discarded.');
  gauge('sending_paused', Number(queue.paused), 'Whether all sending is paused.');
  gauge('work_last_run_timestamp_seconds', ranAt / 1000, 'When a worker or the cron route last ran.');

  const text = await Registry.merge([registry, nodeMetrics()]).metrics();
  return new Response(text, { headers: { 'content-type': registry.contentType } });
}
