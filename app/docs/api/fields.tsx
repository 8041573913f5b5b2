import type { JsonSchema } from '@/lib/api/openapi';

export interface FieldRow {
  name: string;
  required: boolean;
  schema: JsonSchema;
}

/** Text in which backticks mark code. */
export function Prose({ text }: { text: string }) {
  return text.split('`').map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));
}

const choicesOf = (schema: JsonSchema): JsonSchema[] => schema.anyOf?.flatMap(choicesOf) ?? [schema];

function typeOf(schema: JsonSchema): string {
  const names = choicesOf(schema).flatMap(({ type = 'JSON', format, items }) => {
    if (format === 'date-time') return 'time';
    return [type].flat().map((name) => (name === 'array' ? `${typeOf(items as JsonSchema)}[]` : name));
  });
  return [...new Set(names)].join(' or ');
}

/** The schema itself or, for a list or a nullable field, what it holds. */
function innerOf(schema: JsonSchema): JsonSchema {
  const first = choicesOf(schema)[0]!;
  return first.items ? innerOf(first.items as JsonSchema) : first;
}

export function fieldsOf(schema: JsonSchema): FieldRow[] {
  const { properties = {}, required = [] } = innerOf(schema);
  return Object.entries(properties).map(([name, field]) => ({
    name,
    required: required.includes(name),
    schema: field as JsonSchema,
  }));
}

function Field({ name, required, schema, markRequired }: FieldRow & { markRequired: boolean }) {
  const nested = fieldsOf(schema);
  const values = innerOf(schema).enum;
  return (
    <li className="space-y-1 py-2">
      <p className="flex flex-wrap items-baseline gap-x-2">
        <code className="font-semibold">{name}</code>
        <span className="text-xs text-muted">
          {typeOf(schema)}
          {schema.default !== undefined && schema.default !== '' && `, default ${JSON.stringify(schema.default)}`}
        </span>
        {required && markRequired && <span className="text-xs font-medium text-warn">required</span>}
      </p>
      {schema.description && (
        <p className="text-muted">
          <Prose text={schema.description} />
        </p>
      )}
      {values && <p className="font-mono text-xs text-muted">{values.join(' · ')}</p>}
      {nested.length > 0 && <FoldedFields label="Its fields" fields={nested} markRequired={markRequired} />}
    </li>
  );
}

interface FieldsProps {
  label: string;
  fields: FieldRow[];
  markRequired?: boolean;
}

function FieldList({ fields, markRequired = true }: FieldsProps) {
  return (
    <ul className="divide-y border-t">
      {fields.map((field) => (
        <Field key={field.name} {...field} markRequired={markRequired} />
      ))}
    </ul>
  );
}

export function Fields(props: FieldsProps) {
  if (props.fields.length === 0) return null;
  return (
    <div>
      <h3 className="pb-1.5 font-semibold">{props.label}</h3>
      <FieldList {...props} />
    </div>
  );
}

export function FoldedFields(props: FieldsProps) {
  if (props.fields.length === 0) return null;
  return (
    <details className="rounded-lg border px-3">
      <summary className="py-1.5 font-medium text-muted">{props.label}</summary>
      <FieldList {...props} />
    </details>
  );
}
