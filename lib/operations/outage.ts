import { whyUnavailable } from '@/lib/db/errors';
import { HookwellError } from '@/lib/errors';

/** The refusal that names the cause, if `error` says that the database is unavailable. */
export function asOutage(error: unknown) {
  const cause = whyUnavailable(error);
  return cause ? new HookwellError('unavailable', `${cause} Try again shortly.`) : undefined;
}
