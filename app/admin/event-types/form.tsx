import {
  Card,
  Checkbox,
  Draft,
  Field,
  FieldError,
  Form,
  FormActions,
  Input,
  Submit,
  Textarea,
} from '@/app/_components/ui';
import type { ActionResult } from '@/app/_lib/action-result';
import { NAME_IS_ARCHIVED } from '@/lib/operations/event-types/create-event-type';
import type { getEventType } from '@/lib/operations/event-types/get-event-type';
import { type SchemaTexts, schemaTextsOf, versionsOf } from '@/lib/operations/event-types/schema-texts';
import { eventTypeStamps } from '@/lib/operations/event-types/update-event-type';
import { formatPayload } from '@/lib/payload';
import { NameField } from './name-field';

export type EventType = Awaited<ReturnType<typeof getEventType>>;

const SCHEMA_PLACEHOLDER = '{\n  "type": "object",\n  "required": ["id"]\n}';

function SchemaFields({ schemas, readOnly }: { schemas: SchemaTexts; readOnly: boolean }) {
  const versions = versionsOf(schemas);
  const next = Math.max(0, ...versions.map((version) => parseInt(version.replace(/^\D+/, '')) || 0)) + 1;
  const blank = (
    <Field name={`schemas.${next}`} label={next === 1 ? 'JSON Schema' : `JSON Schema, version ${next}`} optional>
      <Textarea mono rows={8} readOnly={readOnly} placeholder={SCHEMA_PLACEHOLDER} />
    </Field>
  );
  if (versions.length === 0) return blank;
  return (
    <>
      {versions.map((version) => (
        <Field
          key={version}
          name={`schemas.${version}`}
          label={`JSON Schema, version ${version}`}
          hint="Empty it to remove this version."
        >
          <Textarea mono rows={10} defaultValue={formatPayload(schemas[version]!)} />
        </Field>
      ))}
      {!readOnly && (
        <details>
          <summary className="link mb-2 w-fit">Add a version</summary>
          {blank}
        </details>
      )}
    </>
  );
}

interface Props {
  eventType?: EventType;
  /** Without it the form only shows. */
  action?: (form: FormData) => Promise<ActionResult>;
}

export function EventTypeForm({ eventType, action }: Props) {
  const fields = (
    <fieldset disabled={!action} className="grid min-w-0 items-start gap-3 lg:grid-cols-[2fr_3fr]">
      <Card title="In the catalog">
        <div className="flex flex-col gap-4">
          {!eventType && <NameField archivedMessage={NAME_IS_ARCHIVED} />}
          <Field name="description" label="Description" optional hint="Say when it is sent.">
            <Textarea rows={3} defaultValue={eventType?.description} />
          </Field>
          <Field name="groupName" label="Group" optional>
            <Input defaultValue={eventType?.groupName ?? ''} />
          </Field>
          <Checkbox
            name="listed"
            defaultChecked={eventType?.listed ?? true}
            label="Listed"
            hint="Subscribers see it in their catalog and can pick it for an endpoint."
          />
          <Checkbox
            name="deprecated"
            defaultChecked={eventType?.deprecated}
            label="Deprecated"
            hint="It is marked in the catalog, and still sent."
          />
        </div>
      </Card>
      <Card title="Payload">
        <div className="flex flex-col gap-4">
          <Field
            name="example"
            label="Example"
            optional
            hint="It must fit the newest schema. The catalog shows it, and test events send it."
          >
            <Textarea mono rows={6} placeholder={'{"id": "in_1"}'} defaultValue={eventType?.example ?? ''} />
          </Field>
          <SchemaFields schemas={eventType ? schemaTextsOf(eventType) : {}} readOnly={!action} />
          <div>
            <Checkbox
              name="validatePayloads"
              defaultChecked={eventType?.validatePayloads}
              label="Validate payloads"
              hint="A publish that breaks the newest schema is refused, and nothing is sent."
            />
            <FieldError name="validatePayloads" />
          </div>
        </div>
      </Card>
    </fieldset>
  );
  if (!action) return fields;
  return (
    <Form action={action}>
      <Draft stamps={eventType && eventTypeStamps(eventType)}>{fields}</Draft>
      <FormActions>
        <Submit>{eventType ? 'Save' : 'Create event type'}</Submit>
      </FormActions>
    </Form>
  );
}
