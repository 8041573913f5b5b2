import { Badge, Card, CodeBlock, CopyButton, Status, Tabs } from '@/app/_components/ui';
import { Clamp } from '@/app/_components/ui/clamp';
import { href, param, type SearchParams } from '@/app/_lib/url';
import { validExamplesOf } from '@/lib/operations/endpoints/examples';
import type { getEventType } from '@/lib/operations/event-types/get-event-type';
import { schemaTextsOf, versionsOf } from '@/lib/operations/event-types/schema-texts';
import { formatPayload } from '@/lib/payload';
import { schemaFields } from './schema-fields';

export type EventType = Awaited<ReturnType<typeof getEventType>>;

function Fields({ schema }: { schema: string }) {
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

export async function EventTypeDetail({ eventType, query }: { eventType: EventType; query: SearchParams }) {
  const { name, description, deprecated } = eventType;
  const schemas = schemaTextsOf(eventType);
  const versions = versionsOf(schemas);
  const shown = versions.find((version) => version === param(query.version)) ?? versions.at(-1);
  const schema = shown && schemas[shown];
  const [example] = await validExamplesOf(eventType, shown);
  const actions = (
    <>
      {deprecated && <Status tone="warn">Deprecated</Status>}
      <CopyButton value={name} label="Copy name" />
    </>
  );
  return (
    <Card title={<code className="wrap-anywhere">{name}</code>} actions={actions}>
      <div className="flex flex-col gap-4">
        <Clamp key={name} lines={5}>
          <p className="wrap-anywhere whitespace-pre-line">{description || 'This event type has no description.'}</p>
        </Clamp>
        {versions.length > 1 && (
          <Tabs
            variant="segments"
            label="Schema version"
            tabs={versions.map((version) => ({
              label: `Version ${version}`,
              href: href('catalog', { ...query, type: name, version }),
              current: version === shown,
            }))}
          />
        )}
        <div className="grid items-start gap-5 xl:auto-cols-fr xl:grid-flow-col">
          {schema && <Fields schema={schema} />}
          <div className="flex min-w-0 flex-col gap-4 empty:hidden">
            {example && <CodeBlock title="Example" label="example" language="json" code={formatPayload(example)} />}
            {schema && <CodeBlock title="JSON Schema" label="schema" language="json" code={formatPayload(schema)} />}
          </div>
        </div>
      </div>
    </Card>
  );
}
