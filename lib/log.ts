import { pino } from 'pino';
import { config } from '@/lib/config';
import { once } from '@/lib/once';

/** Only these fields of an error are logged: a database error's others can quote the row, payload and all. */
function describe(error: unknown) {
  if (!(error instanceof Error)) return { message: String(error) };
  return { message: error.message, code: (error as { code?: unknown }).code, stack: error.stack };
}

/** JSON lines on standard error. Pass an error as `{ err }`. */
export const log = once('log', () =>
  pino(
    {
      level: config().LOG_LEVEL,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
      serializers: { err: describe },
    },
    process.stderr,
  ),
);
