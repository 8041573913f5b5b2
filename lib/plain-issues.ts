import type { z } from 'zod';

type Issue = z.core.$ZodRawIssue;

const TYPES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  date: 'a time',
  array: 'a list',
  tuple: 'a list',
  object: 'an object',
  record: 'an object',
  null: 'null',
};

const FORMATS: Record<string, string> = {
  email: 'an email address',
  url: 'a URL, such as https://example.com',
  datetime: 'a time with its zone, such as 2027-01-31T09:00:00Z',
};

const NOT_ALLOWED = 'This value is not allowed.';

const UNITS: Record<string, string> = { string: 'character', array: 'item', set: 'item', file: 'byte' };

function limit(origin: string, comparison: string, bound: number | bigint) {
  if (origin === 'date') return `Use a time that is ${comparison} ${new Date(Number(bound)).toISOString()}.`;
  const amount = `${comparison} ${bound.toLocaleString('en-US')}`;
  const unit = UNITS[origin];
  return unit ? `Use ${amount} ${unit}${bound === 1 ? '' : 's'}.` : `Use a number that is ${amount}.`;
}

const oneOf = (values: readonly unknown[]) =>
  `Use ${new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(values.map(String))}.`;

/** What Zod says when a schema gives no message of its own. It quotes no input, which may be a secret. */
export function plainIssue(issue: Issue): string {
  if (issue.input === undefined && issue.code !== 'custom') return 'This is required.';
  switch (issue.code) {
    case 'invalid_type':
      return TYPES[issue.expected] ? `This must be ${TYPES[issue.expected]}.` : 'This is the wrong kind of value.';
    case 'too_big':
      return limit(issue.origin, issue.exact ? 'exactly' : issue.inclusive ? 'at most' : 'below', issue.maximum);
    case 'too_small':
      if (issue.input === '') return 'This is required.';
      return limit(issue.origin, issue.exact ? 'exactly' : issue.inclusive ? 'at least' : 'above', issue.minimum);
    case 'not_multiple_of':
      return `Use a multiple of ${issue.divisor}.`;
    case 'invalid_format':
      return FORMATS[issue.format] ? `This must be ${FORMATS[issue.format]}.` : 'This is not in the expected format.';
    case 'invalid_value':
      return oneOf(issue.values);
    case 'invalid_key':
      return `This name is not allowed. ${issue.issues[0]?.message ?? ''}`.trim();
    case 'invalid_union':
      // The first choice is the usual one.
      return Array.isArray(issue.options) ? oneOf(issue.options) : (issue.errors[0]?.[0]?.message ?? NOT_ALLOWED);
    default:
      return NOT_ALLOWED;
  }
}
