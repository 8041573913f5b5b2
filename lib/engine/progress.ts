import { whyUnavailable } from '@/lib/db/errors';
import { once } from '@/lib/once';

/** Longer than any statement's deadline, so that one lost connection does not count. */
export const STUCK_AFTER_MS = 25_000;

/** The steps and jobs without which events are not sent. */
const ESSENTIAL: Record<string, string> = {
  claiming: 'Claiming deliveries',
  recording: 'Recording attempts',
  deliveries: 'Looking for due deliveries',
  leases: 'Taking over lapsed leases',
  inbox: 'Publishing from SQL',
};

interface Trouble {
  /** When the first try since the last success began. */
  since: number;
  running: number;
  endedAt: number;
  error?: unknown;
}

const troubles = once('troubles', () => new Map<string, Trouble>());

/** A step that is no longer tried, as when its backlog was deleted, is not stuck. */
const isOver = ({ running, endedAt }: Trouble) => running === 0 && Date.now() - endedAt > STUCK_AFTER_MS;

/** Runs one try of a step, and keeps track of how long the step has gone without success. */
export async function watched<T>(step: string, work: () => Promise<T>) {
  let trouble = troubles().get(step);
  if (!trouble || isOver(trouble)) troubles().set(step, (trouble = { since: Date.now(), running: 0, endedAt: 0 }));
  trouble.running++;
  try {
    const result = await work();
    troubles().delete(step);
    return result;
  } catch (error) {
    trouble.error = error;
    throw error;
  } finally {
    trouble.running--;
    trouble.endedAt = Date.now();
  }
}

/** If this process's sending is stuck: where and why, in words that anyone may read. */
export function whyStuck() {
  for (const [step, name] of Object.entries(ESSENTIAL)) {
    const trouble = troubles().get(step);
    if (!trouble || isOver(trouble) || Date.now() - trouble.since < STUCK_AFTER_MS) continue;
    const cause = trouble.error ? (whyUnavailable(trouble.error) ?? 'The log has the reason.') : 'It is still waiting.';
    return `${name} has not succeeded for ${Math.round((Date.now() - trouble.since) / 1000)} s. ${cause}`;
  }
}
