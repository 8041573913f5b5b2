import { Badge, Card, CodeBlock, CopyButton, Status, Tabs } from '@/app/_components/ui';
import { href, param, type SearchParams } from '@/app/_lib/url';
import { newestSchema } from '@/lib/engine/payload-schema';
import { examplesOf } from '@/lib/operations/endpoints/examples';
import type { getEventType } from '@/lib/operations/event-types/get-event-type';
import { formatPayload } from '@/lib/payload';
import { schemaFields } from './schema-fields';

export type EventType = Awaited<ReturnType<typeof getEventType>>;

function Fields({ schema }: { schema: unknown }) {
  return (
    <dl className="divide-y empty:hidden">
      {schemaFields(schema).map(({ path, type, required, description }, index) => (
        <div key={index} className="py-2 wrap-anywhere first:pt-0">
          <dt className="flex flex-wrap items-baseline gap-x-2">
            <code className="font-semibold">{path}</code>
            <span className="text-xs text-muted">{type}</span>
            {required && <Badge>Required</Badge>}
          </dt>
          <dd className="text-muted">{description}</dd>
        </div>
      ))}
    </dl>
  );
}

export function EventTypeDetail({ eventType, query }: { eventType: EventType; query: SearchParams }) {
  const { name, description, deprecated, schemas } = eventType;
  const versions = Object.entries((schemas ?? {}) as Record<string, object>);
  const schema = versions.find(([version]) => version === param(query.version))?.[1] ?? newestSchema(schemas);
  const [example] = examplesOf(eventType);
  const actions = (
    <>
      {deprecated && <Status tone="warn">Deprecated</Status>}
      <CopyButton value={name} label="Copy name" />
    </>
  );
  return (
    <Card title={<code className="wrap-anywhere">{name}</code>} actions={actions}>
      <div className="flex flex-col gap-4">
        <p className="wrap-anywhere whitespace-pre-line">{description || 'This event type has no description.'}</p>
        {versions.length > 1 && (
          <Tabs
            variant="segments"
            label="Schema version"
            tabs={versions.map(([version, each]) => ({
              label: `Version ${version}`,
              href: href('catalog', { ...query, type: name, version }),
              current: each === schema,
            }))}
          />
        )}
        <div className="grid items-start gap-5 xl:auto-cols-fr xl:grid-flow-col">
          <Fields schema={schema} />
          <div className="flex min-w-0 flex-col gap-4 empty:hidden">
            {example && <CodeBlock title="Example" label="example" language="json" code={formatPayload(example)} />}
            {schema && (
              <CodeBlock title="JSON Schema" label="schema" language="json" code={JSON.stringify(schema, null, 2)} />
            )}
          </div>
        </div>
      </div>
    </Card>
  );
}
