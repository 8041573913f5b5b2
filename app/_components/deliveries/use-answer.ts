import { useEffect, useState } from 'react';
import type { ActionResult } from '@/app/_lib/action-result';

const UNREACHABLE = 'The server did not answer. Check your connection and try again.';

/** Calls a server action that only reads, again whenever its arguments change. Empty until the present ones are answered. */
export function useAnswer<Args extends unknown[], Data>(
  action: (...args: Args) => Promise<ActionResult<Data>>,
  ...args: Args
): { data?: Data; error?: string } {
  const question = JSON.stringify(args);
  const [answer, setAnswer] = useState<{ question: string; data?: Data; error?: string }>();
  useEffect(() => {
    let wanted = true;
    action(...(JSON.parse(question) as Args))
      .then(
        (result) => (result.ok ? { data: result.data } : { error: result.error }),
        () => ({ error: UNREACHABLE }),
      )
      .then((outcome) => wanted && setAnswer({ question, ...outcome }));
    return () => {
      wanted = false;
    };
  }, [action, question]);
  return answer?.question === question ? answer : {};
}
