import { type Node as Token, parseTree } from 'jsonc-parser';
import { isObject, type JsonObject } from '@/lib/engine/json-values';
import { Documents } from '@/lib/engine/schema/documents';
import { atOnce } from '@/lib/engine/slices';

export interface SchemaField {
  path: string;
  type: string;
  required: boolean;
  description: string;
}

const MAX_FIELDS = 300;
const MAX_DEPTH = 64;
const MAX_TYPE_LENGTH = 2000;
/** References can make a small schema stand for a huge one. */
const MAX_STEPS = 50_000;

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** Summarises one schema. It reads the text, since JSON.parse would round numbers and move keys such as "404". */
class Summary {
  private readonly tokens = new Map<unknown, Token>();
  private readonly documents = new Documents(false);
  private steps = 0;
  readonly root: JsonObject;

  constructor(private readonly source: string) {
    this.root = this.read(parseTree(source)!, 0) as JsonObject;
    atOnce(this.documents.add(this.root));
  }

  private read(token: Token, depth: number): unknown {
    if (!token.children || depth > MAX_DEPTH) return token.value;
    const inner = (child: Token) => this.read(child, depth + 1);
    const value =
      token.type === 'array'
        ? token.children.map(inner)
        : Object.fromEntries(token.children.map(({ children }) => [children![0]!.value, inner(children![1]!)]));
    this.tokens.set(value, token);
    return value;
  }

  private membersOf(object: unknown) {
    const members = isObject(object) ? this.tokens.get(object)!.children! : [];
    return new Map(members.map(({ children }) => [children![0]!.value as string, children![1]!]));
  }

  private targetOf(schema: JsonObject) {
    const home = this.documents.homeOf(schema);
    if (typeof schema.$ref !== 'string' || !home) return undefined;
    try {
      const { target } = atOnce(this.documents.find(schema.$ref, home));
      return this.tokens.has(target) ? target : undefined;
    } catch {
      return undefined;
    }
  }

  /** The schema with all that it includes by `$ref` and `allOf`. */
  private partsOf(schema: unknown) {
    const parts = new Set([schema].filter(isObject));
    for (const part of parts) {
      if (++this.steps > MAX_STEPS) return [];
      for (const inner of [this.targetOf(part), ...listOf(part.allOf)]) if (isObject(inner)) parts.add(inner);
    }
    return [...parts];
  }

  private choicesOf = (parts: JsonObject[]) => parts.flatMap((part) => [...listOf(part.anyOf), ...listOf(part.oneOf)]);

  private ownTypes(part: JsonObject) {
    if ('const' in part || part.enum) {
      const values = 'const' in part ? [this.membersOf(part).get('const')!] : this.tokens.get(part.enum)?.children;
      return (values ?? []).map(({ offset, length }) => this.source.slice(offset, offset + length));
    }
    const implied = part.properties ? 'object' : part.items ? 'array' : [];
    const format = (type: unknown) => (part.format && type !== 'null' ? `${type} (${part.format})` : String(type));
    return [part.type ?? implied].flat().map(format);
  }

  private typesOf(schema: unknown, depth = 0): string[] {
    const parts = depth < MAX_DEPTH ? this.partsOf(schema) : [];
    const narrowest = parts.find((part) => 'const' in part || part.enum);
    let types = (narrowest ? [narrowest] : parts).map((part) => this.ownTypes(part)).find(({ length }) => length > 0);
    types ??= this.choicesOf(parts).flatMap((choice) => this.typesOf(choice, depth + 1));
    if (types.length === 0) return [schema === false ? 'not allowed' : 'any'];
    return [...new Set(parts.some((part) => part.nullable === true) ? [...types, 'null'] : types)];
  }

  /** `above` holds the schemas on the way here, so that one which refers to itself is listed once. */
  *fields(schema: unknown, prefix: string, above: JsonObject[], certain = true): Generator<SchemaField> {
    const parts = this.partsOf(schema).filter((part) => !above.includes(part));
    if (above.length > 4 * MAX_DEPTH) return;
    const within = [...above, ...parts];
    const required = new Set(parts.flatMap((part) => listOf(part.required)));
    for (const part of parts) {
      yield* this.fields(part.items, `${prefix}[]`, within);
      for (const name of this.membersOf(part.properties).keys()) {
        const property = (part.properties as JsonObject)[name];
        const path = prefix ? `${prefix}.${name}` : name;
        const type = this.typesOf(property).join(' | ');
        const description = this.partsOf(property).find((each) => each.description)?.description ?? '';
        if (this.steps > MAX_STEPS) return;
        yield {
          path,
          type: type.length > MAX_TYPE_LENGTH ? `${type.slice(0, MAX_TYPE_LENGTH)}…` : type,
          required: certain && required.has(name),
          description: String(description),
        };
        yield* this.fields(property, path, within);
      }
    }
    // What one of several choices requires may be absent. Null is no such choice: it has no fields.
    const choices = this.choicesOf(parts).filter((choice) => this.typesOf(choice).join() !== 'null');
    for (const choice of choices) yield* this.fields(choice, prefix, within, certain && choices.length === 1);
  }
}

/** A JSON Schema's properties in the publisher's order, nested ones included. The schema is shown too, for the rest. */
export function schemaFields(source: string) {
  const summary = new Summary(source);
  const fields = new Map<string, SchemaField>();
  for (const field of summary.fields(summary.root, '', []).take(MAX_FIELDS)) {
    // Several parts or choices may describe one field.
    const known = fields.get(field.path) ?? field;
    const types = new Set([known.type, field.type].flatMap((type) => (type === 'any' ? [] : type.split(' | '))));
    const type = [...types].join(' | ') || 'any';
    fields.set(field.path, { ...known, type, description: known.description || field.description });
  }
  return [...fields.values()];
}
