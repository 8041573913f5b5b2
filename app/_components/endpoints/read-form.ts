import type { z } from 'zod';
import { checked, list, text, wholeNumber } from '@/app/_lib/form-data';
import { invalid } from '@/lib/errors';
import type { updateEndpointInput } from '@/lib/operations/endpoints/update-endpoint';

type Fields = z.input<typeof updateEndpointInput>;

/** The rows of a `PairsField`, without the empty ones. */
function pairs(form: FormData, name: string, keyOf = (typed: string) => typed) {
  const values = form.getAll(`${name}.value`).map(String);
  const rows = form
    .getAll(`${name}.name`)
    .map((key, row) => [keyOf(String(key).trim()), values[row]?.trim() ?? ''] as const);
  const filled = rows.filter(([key, value]) => key || value);
  if (filled.some(([key]) => !key)) throw invalid(name, 'A row has a value but no name.');
  const entries = Object.fromEntries(filled);
  if (Object.keys(entries).length < filled.length) throw invalid(name, 'Two rows have the same name.');
  return entries;
}

function eventTypes(form: FormData) {
  if (text(form, 'receives') === 'all') return null;
  const chosen = [...form.getAll('picked').map(String), ...list(form, 'eventTypes')];
  if (chosen.length === 0) throw invalid('eventTypes', 'Choose at least one event type, or receive all events.');
  return chosen;
}

const customSignature = (form: FormData) => ({
  header: text(form, 'customSignature.header'),
  value: text(form, 'customSignature.value'),
  // An input holds one line, so a line break in the signed bytes is typed as \n.
  signed: text(form, 'customSignature.signed').trim().replaceAll('\\n', '\n'),
  algorithm: text(form, 'customSignature.algorithm'),
  encoding: text(form, 'customSignature.encoding'),
  headers: pairs(form, 'customSignature.headers'),
});

/** One reader for each group of fields that a form can hold. */
const GROUPS = {
  destination: (form) => ({ url: text(form, 'url'), description: text(form, 'description') }),
  request: (form) => ({
    contentType: text(form, 'contentType'),
    basicAuth: { username: text(form, 'basicAuth.username'), password: text(form, 'basicAuth.password') },
    headers: pairs(form, 'headers', (name) => name.toLowerCase()),
  }),
  selection: (form) => ({ eventTypes: eventTypes(form), channels: list(form, 'channels') }),
  payloadFilter: (form) => ({ payloadFilter: text(form, 'payloadFilter') }),
  signature: (form) => ({
    signatureScheme: text(form, 'signatureScheme'),
    customSignature: text(form, 'signatureScheme') === 'custom' ? customSignature(form) : null,
    secret: text(form, 'secret').trim() || null,
  }),
  delivery: (form) => ({
    retrySchedule: text(form, 'retrySchedule'),
    timeoutSeconds: wholeNumber(form, 'timeoutSeconds'),
    throttleRate: wholeNumber(form, 'throttleRate'),
    ordered: checked(form, 'ordered'),
  }),
  labels: (form) => ({ uid: text(form, 'uid').trim() || null, metadata: pairs(form, 'metadata') }),
} satisfies Record<string, (form: FormData) => Fields>;

export type Group = keyof typeof GROUPS;

export const readGroups = (form: FormData, groups: Group[]) =>
  Object.assign({}, ...groups.map((group) => GROUPS[group](form)));
