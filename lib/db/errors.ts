import { once } from '@/lib/once';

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

export const isDeadlock = (error: unknown) => codeOf(error) === '40P01';

export const isLockTimeout = (error: unknown) => codeOf(error) === '55P03';

/** Another transaction got there first; the same statement may pass if run again. */
export const isRace = (error: unknown) => isUniqueViolation(error) || isDeadlock(error);

export const DISK_FULL = 'The database’s disk is full.';
export const NOT_ANSWERING = 'The database is not answering.';

/** The first that fits is the cause. pg gives some errors no code, and those are known by their message. */
const OUTAGES: { cause: string; code?: RegExp; message?: RegExp }[] = [
  { cause: DISK_FULL, code: /^53100/ },
  { cause: 'The database is read-only, as a standby is.', code: /^25006/ },
  { cause: 'Another session holds a lock in the database.', code: /^55P03/ },
  { cause: 'The database took too long, so the statement was cancelled.', code: /^57014/ },
  { cause: 'The database has no connection to spare.', code: /^(53300|P2024|P2037)/, message: /timeout exceeded when/ },
  { cause: 'The database is short of memory or another resource.', code: /^53/ },
  { cause: 'The database refuses Hookwell’s user or password.', code: /^(28|P1000)/ },
  { cause: 'The database is starting or shutting down.', code: /^57P03/ },
  {
    cause: NOT_ANSWERING,
    // Connection faults, shutdowns and failed reads or writes; socket errors; Prisma's names for them.
    code: /^(08|57P|58|25P03|E(?!RR_)[A-Z_]{3,}$|P10(01|02|08|17)|P2028)/,
    message: /Connection terminated|timeout expired|not queryable|not currently accepting|Query read timeout/i,
  },
];

const outageOf = (error: unknown) =>
  error instanceof Error
    ? OUTAGES.find(({ code, message }) => code?.test(codeOf(error)) || message?.test(error.message))?.cause
    : undefined;

/** Whether the database cannot work just now, as opposed to refusing this one statement. */
export const isUnavailable = (error: unknown) => outageOf(error) !== undefined;

/** When the disk was last found full. */
export const disk = once('disk', () => ({ fullAt: 0 }));

/** It is remembered for a while: a small write may still fit, and a server that it brought down gives no reason. */
export const diskIsFull = () => Date.now() - disk().fullAt < 10_000;

export function noteFailure(error: unknown) {
  if (outageOf(error) === DISK_FULL) disk().fullAt = Date.now();
}

/** The cause in a sentence, if the database is unavailable. */
export function whyUnavailable(error: unknown) {
  const cause = outageOf(error);
  return cause && diskIsFull() ? DISK_FULL : cause;
}
