import type { FieldError, HookwellError } from '@/lib/errors';
import { capitalise } from './format';

/** The names that the pages give to what the code calls something else. */
const NAMES = new Map(
  Object.entries({
    alertEmails: 'Alert addresses',
    gracePeriodSeconds: 'Grace period in seconds',
    groupName: 'Group',
    replyTo: 'Reply address',
    accent: 'Accent colour',
    statusCodeClass: 'Response',
    throttleRate: 'Throttle',
    timeoutSeconds: 'Timeout in seconds',
    iterator: 'Page',
  }),
);

/** A field or an action as a person reads it: `apiKey.created` is "API key created". */
export const inWords = (name: string) =>
  NAMES.get(name) ??
  capitalise(name.replace(/[._]|(?<=[a-z])(?=[A-Z])/g, ' ').toLowerCase()).replace(/\b(api|url|u?id)\b/gi, (short) =>
    short.toUpperCase(),
  );

/** What follows the field in a path is often the user's own text, such as a header's name, so it stays as it is. */
export function fieldInWords([field, ...inner]: FieldError['path']) {
  const place = inner.map((step) => (typeof step === 'number' ? `item ${step + 1}` : step)).join('.');
  return inWords(String(field)) + (place && ` (${place})`);
}

function withField({ path, message }: FieldError) {
  // The complaint about a payload names the place itself.
  return path.length ? `${fieldInWords(path[0] === 'payload' ? ['payload'] : path)}: ${message}` : message;
}

/** A refusal for a banner or a toast. The error's own message names fields as the API does. */
export const refusalInWords = ({ code, message, details }: HookwellError) =>
  code === 'invalid' && details.fields ? details.fields.map(withField).join(' ') : message;
