export interface SchemaField {
  path: string;
  type: string;
  required: boolean;
  description: string;
}

const MAX_FIELDS = 300;

type Node = Record<string, unknown>;

const nodeOf = (value: unknown) => (typeof value === 'object' && value !== null ? (value as Node) : {});

function typeOf({ type, format, enum: choices, const: constant, $ref }: Node) {
  const values = constant === undefined ? choices : [constant];
  if (Array.isArray(values)) return values.map((value) => JSON.stringify(value)).join(' | ');
  if (typeof $ref === 'string') return $ref.split('/').at(-1)!;
  return [type ?? 'any'].flat().join(' | ') + (format ? ` (${format})` : '');
}

function* walk(schema: Node, prefix: string): Generator<SchemaField> {
  if (schema.items) yield* walk(nodeOf(schema.items), `${prefix}[]`);
  for (const [name, value] of Object.entries(nodeOf(schema.properties))) {
    const node = nodeOf(value);
    const path = prefix ? `${prefix}.${name}` : name;
    const required = Array.isArray(schema.required) && schema.required.includes(name);
    yield { path, type: typeOf(node), required, description: String(node.description ?? '') };
    yield* walk(node, path);
  }
}

/** A summary of a JSON Schema's properties, nested ones included. The schema itself is shown too, for the rest. */
export const schemaFields = (schema: unknown) => [...walk(nodeOf(schema), '')].slice(0, MAX_FIELDS);
