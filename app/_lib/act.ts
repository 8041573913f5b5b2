import { refresh } from 'next/cache';
import { unstable_rethrow } from 'next/navigation';
import type { Actor } from '@/lib/access/actor';
import { HookwellError, isHookwellError } from '@/lib/errors';
import { log } from '@/lib/log';
import { asOutage } from '@/lib/operations/outage';
import type { ActionResult } from './action-result';
import { currentActor } from './actor';
import { refusalInWords } from './words';

type FromResult<Result> = string | ((result: Result) => string);

interface Options<Result, Data> {
  /** The toast. */
  success?: FromResult<Result>;
  /** Where the browser goes next. */
  redirect?: FromResult<Result>;
  /** What the browser gets as `data`. Without it, nothing of the result leaves the server. */
  reply?: (result: Result) => Data;
  /** False for an action that changes nothing on the page. */
  refresh?: boolean;
}

export function refusalOf(error: unknown): Extract<ActionResult, { ok: false }> {
  unstable_rethrow(error);
  if (!isHookwellError(error)) {
    const outage = asOutage(error)?.message;
    log()[outage ? 'warn' : 'error']({ err: error }, 'An action failed');
    return { ok: false, error: outage ?? 'Something went wrong on our side. Try again in a moment.', fields: {} };
  }
  // Reversed, so that a field shows its first complaint.
  const fields = (error.details.fields ?? []).toReversed().map(({ path, message }) => [path.join('.'), message]);
  return { ok: false, error: refusalInWords(error), fields: Object.fromEntries(fields) };
}

/** `act` for the pages that come before signing in. */
export async function actAnonymously<Result, Data = undefined>(
  operation: () => Promise<Result>,
  options: Options<Result, Data> = {},
): Promise<ActionResult<Data>> {
  try {
    const result = await operation();
    const read = (option?: FromResult<Result>) => (typeof option === 'function' ? option(result) : option);
    if (options.refresh ?? !options.redirect) refresh();
    const data = options.reply?.(result) as Data;
    return { ok: true, data, message: read(options.success), redirect: read(options.redirect) };
  } catch (error) {
    return refusalOf(error);
  }
}

/** The body of every server action: loads the actor, runs an operation, refreshes the page or reports the refusal. */
export function act<Result, Data = undefined>(
  operation: (actor: Actor) => Promise<Result>,
  options?: Options<Result, Data>,
) {
  return actAnonymously(async () => {
    const actor = await currentActor();
    if (!actor) throw new HookwellError('unauthorized', 'Your session or link has ended. Reload the page to go on.');
    return operation(actor);
  }, options);
}
