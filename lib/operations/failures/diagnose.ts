import type { Actor } from '@/lib/access/actor';
import { authorize } from '@/lib/access/permissions';
import type { Cause } from '@/lib/outbound/causes';
import { isWidespread, readSpread, type Spread } from './spread';

const SENDER_CAUSES: Cause[] = ['internal', 'proxy_unreachable', 'proxy_refused'];

function verdictOf(spread: Spread) {
  const { active, failing, cause } = spread;
  if (failing === 0) return 'none';
  if (cause && SENDER_CAUSES.includes(cause)) return 'sender';
  if (isWidespread(spread)) return 'widespread';
  return failing < active ? 'receivers' : 'unclear';
}

/** Is it us or them? */
export async function diagnoseFailures(actor: Actor) {
  authorize(actor, 'readAll');
  const spread = await readSpread();
  return { ...spread, verdict: verdictOf(spread) };
}

export type Diagnosis = Awaited<ReturnType<typeof diagnoseFailures>>;
