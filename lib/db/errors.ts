interface DatabaseError extends Error {
  code?: string;
  meta?: { driverAdapterError?: { cause?: { originalCode?: string } } };
}

/** PostgreSQL's code, also from inside one of Prisma's errors, or else the socket's or Prisma's own. */
function codeOf(error: unknown) {
  const { code, meta, cause } = (error ?? {}) as DatabaseError;
  const original = meta?.driverAdapterError?.cause ?? (cause as { originalCode?: string } | undefined);
  return String(original?.originalCode ?? code ?? '');
}

export const isUniqueViolation = (error: unknown) => ['23505', 'P2002'].includes(codeOf(error));

/** Another transaction got there first; the same statement may pass if run again. */
export const isRace = (error: unknown) => isUniqueViolation(error) || codeOf(error) === '40P01';

// Connection faults, shutdowns, exhausted resources and a read-only standby; socket errors; Prisma's names for them.
const AWAY_CODE = /^(08|53|57P|25006|25P03|E[A-Z_]{3,}$|P10(01|02|08|17)|P20(24|28|37))/;
// pg gives these no code.
const AWAY_MESSAGE =
  /Connection terminated|timeout exceeded when trying|not queryable|not currently accepting|Query read timeout/i;

/** Whether the database is away, as opposed to refusing this one statement. */
export function isUnavailable(error: unknown) {
  return error instanceof Error && (AWAY_CODE.test(codeOf(error)) || AWAY_MESSAGE.test(error.message));
}
