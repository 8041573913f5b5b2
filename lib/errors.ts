import type { z } from 'zod';
import { plainIssue } from './plain-issues';

export type ErrorCode =
  | 'bad_request'
  | 'unauthorized'
  | 'forbidden'
  | 'not_found'
  | 'conflict'
  | 'too_large'
  | 'invalid'
  | 'rate_limited'
  | 'unavailable';

export interface FieldError {
  path: (string | number)[];
  message: string;
}

/** A refusal whose message is meant for the user. */
export class HookwellError extends Error {
  override readonly name = 'HookwellError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly details: { fields?: FieldError[]; retryAfterSeconds?: number } = {},
  ) {
    super(message);
  }
}

/** The server and Next's bundles each load this class, so `instanceof` fails between them. */
export function isHookwellError(error: unknown, code?: ErrorCode): error is HookwellError {
  return error instanceof Error && error.name === 'HookwellError' && (!code || (error as HookwellError).code === code);
}

export const notFound = (what: string) => new HookwellError('not_found', `${what} not found.`);

export function invalidFields(fields: FieldError[]) {
  const lines = fields.map(({ path, message }) => (path.length ? `${path.join('.')}: ${message}` : message));
  return new HookwellError('invalid', lines.join('; '), { fields });
}

export const invalid = (field: string, message: string) => invalidFields([{ path: field.split('.'), message }]);

export const conflict = (field: string, message: string) =>
  new HookwellError('conflict', message, { fields: [{ path: [field], message }] });

function fromZod(error: z.ZodError) {
  return invalidFields(
    error.issues.flatMap((issue) => {
      const path = issue.path as FieldError['path'];
      if (issue.code !== 'unrecognized_keys') return { path, message: issue.message };
      return issue.keys.map((key) => ({ path: [...path, key], message: 'Hookwell does not support this field.' }));
    }),
  );
}

export function parse<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const result = schema.safeParse(input, { error: plainIssue });
  if (!result.success) throw fromZod(result.error);
  return result.data;
}
