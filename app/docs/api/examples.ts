import type { JsonSchema } from '@/lib/api/openapi';
import type { Route } from '@/lib/api/route';

const ID_TAIL = '0VDq3xKb000Tn7Rw2HcLs9YfPa4';

const IN_PATH: Record<string, string> = {
  app: 'acme',
  endpoint: `ep_${ID_TAIL}`,
  msg: `msg_${ID_TAIL}`,
  attempt: `atmpt_${ID_TAIL}`,
  task: `qtask_${ID_TAIL}`,
  name: 'invoice.paid',
};

/** By `Title.field`, or else by the field's name. */
const VALUES: Record<string, unknown> = {
  'Subscriber.id': `app_${ID_TAIL}`,
  'Subscriber.uid': 'acme',
  'Attempt.id': IN_PATH.attempt,
  'Recovery.id': IN_PATH.task,
  'Endpoint.id': IN_PATH.endpoint,
  'EndpointWithStatus.id': IN_PATH.endpoint,
  'EventType.name': 'invoice.paid',
  'PortalLink.url': 'https://hooks.example.com/portal/enter#key=hwp_…',
  id: IN_PATH.msg,
  msgId: IN_PATH.msg,
  endpointId: IN_PATH.endpoint,
  app: 'acme',
  name: 'Acme',
  url: 'https://example.com/webhooks',
  eventType: 'invoice.paid',
  payload: { invoice: 'in_1042', amount: 4900 },
  headers: { 'x-team': 'billing' },
  filter: { subscriber: 'acme', statuses: ['failed'] },
  key: 'whsec_…',
  token: 'hwp_…',
  done: true,
  responseStatusCode: 200,
  endpointCount: 1,
};

/** A value that fits the schema, with only its required fields. */
export function exampleOf(schema: JsonSchema, title = schema.title): unknown {
  const choices = schema.anyOf ?? [schema];
  if (choices.some(({ type }) => [type].flat().includes('null'))) return null;
  const { type, format, items, properties, required = [], ...rest } = choices[0]!;
  if (rest.const !== undefined || rest.enum) return rest.const ?? rest.enum![0];
  if (format === 'date-time') return '2027-01-31T09:00:00.000Z';
  if (type === 'array') return (items as JsonSchema).type === 'string' ? [] : [exampleOf(items as JsonSchema)];
  if (type !== 'object') return { string: '', integer: 0, boolean: false }[type as string] ?? {};
  const field = (name: string) =>
    VALUES[`${title}.${name}`] ?? VALUES[name] ?? exampleOf(properties![name] as JsonSchema);
  return Object.fromEntries(required.map((name) => [name, field(name)]));
}

export function curlOf({ method, path, open, name }: Route, body: JsonSchema | undefined, origin: string) {
  const url = `${origin}/api/v1${path.replace(/\{(\w+)\}/g, (_, part: string) => IN_PATH[part]!)}`;
  const data =
    body && JSON.stringify(exampleOf(body, name.startsWith('eventType.') ? 'EventType' : undefined), null, 2);
  return [
    method === (data ? 'POST' : 'GET') ? `curl ${url}` : `curl -X ${method} ${url}`,
    ...(open ? [] : ['-H "Authorization: Bearer $API_KEY"']),
    ...(data ? [`--json '${data.replaceAll('\n', '\n  ')}'`] : []),
  ].join(' \\\n  ');
}
