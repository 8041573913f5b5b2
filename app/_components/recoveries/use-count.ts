import { useState } from 'react';
import type { ActionResult } from '@/app/_lib/action-result';
import { useAnswer } from '../deliveries/use-answer';

/** The count in a bulk action's dialog. `orRecount` takes the action's answer, and counts again after a refusal. */
export function useCount<Args extends unknown[], Count>(
  action: (...args: Args) => Promise<ActionResult<Count>>,
  ...args: Args
) {
  const first = useAnswer(action, ...args);
  const [newer, setNewer] = useState<{ replaces?: Count; count: Count }>();

  async function orRecount<Data>(acting: Promise<ActionResult<Data>>) {
    const result = await acting;
    const again = result.ok ? undefined : await action(...args);
    if (again?.ok) setNewer({ replaces: first.data, count: again.data });
    return result;
  }

  return { count: newer && newer.replaces === first.data ? newer.count : first.data, error: first.error, orRecount };
}
