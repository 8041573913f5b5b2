import { isObject, type JsonObject } from '../json-values';
import type { Work } from '../slices';
import { applicatorsOf } from './applicators';
import { assertionsOf, operand } from './assertions';
import { Documents, type Resource } from './documents';
import { type Anchors, judgeAlso, type Rule, type Schema } from './judge';

const ANYTHING: Schema = { rules: [], shared: false, tracks: false };
const NOTHING: Schema = { ...ANYTHING, rules: [() => 'is not allowed'] };

/** OpenAPI's `nullable` with no `type` to add to, as beside `allOf` or `$ref`, lets null pass the whole schema. */
function orNull(rule: Rule): Rule {
  return (value, visit) => (value === null ? undefined : rule(value, visit));
}

/** Compiles a schema and all that it refers to, or throws what is wrong with it. */
export function* compile(root: JsonObject): Work<Schema> {
  const documents = new Documents(/draft-0\d/.test(String(root.$schema)));
  // Schemas are added here as they are met, and get their rules in turn.
  const schemas = new Map<JsonObject, { schema: Schema; home: Resource }>();
  const anchors = new Map<Resource, Anchors | undefined>();

  function schemaOf(source: unknown, near: Resource): Schema {
    if (typeof source === 'boolean') return source ? ANYTHING : NOTHING;
    if (!isObject(source)) throw new Error('A schema is an object, true or false.');
    if (!schemas.has(source)) schemas.set(source, { schema: { ...ANYTHING }, home: documents.homeOf(source) ?? near });
    return schemas.get(source)!.schema;
  }

  function shared(source: unknown, near: Resource) {
    const schema = schemaOf(source, near);
    schema.shared = isObject(source);
    return schema;
  }

  function anchorsOf(home: Resource) {
    if (!anchors.has(home) && home.dynamicAnchors.size > 0) {
      anchors.set(home, new Map([...home.dynamicAnchors].map(([name, source]) => [name, shared(source, home)])));
    }
    return anchors.get(home);
  }

  function* referencesOf(source: JsonObject, from: Resource): Work<Rule[]> {
    const rules: Rule[] = [];
    for (const keyword of from.draft === 7 ? ['$ref'] : ['$ref', '$dynamicRef', '$recursiveRef']) {
      const reference = operand(source, keyword, (value) => typeof value === 'string');
      if (reference === undefined) continue;
      const { target, home, fragment } = yield* documents.find(reference, from);
      const schema = shared(target, home);
      const isDynamic = keyword !== '$ref' && home.dynamicAnchors.has(fragment);
      rules.push((value, visit) => judgeAlso((isDynamic && visit.anchors?.get(fragment)) || schema, value, visit));
    }
    return rules;
  }

  const compiled = schemaOf(root, yield* documents.add(root));
  for (const [source, { schema, home }] of schemas) {
    const { draft, isMeta } = home;
    schema.anchors = anchorsOf(home);
    schema.rules = yield* referencesOf(source, home);
    if (!documents.isOnlyRef(source)) {
      const applicators = applicatorsOf({ source, draft, schemaOf: (inner) => schemaOf(inner, home) });
      schema.rules.push(...(yield* assertionsOf(source, !isMeta)), ...applicators);
      schema.tracks = source.unevaluatedProperties !== undefined || source.unevaluatedItems !== undefined;
    }
    if (source.nullable === true && source.type === undefined) schema.rules = schema.rules.map(orNull);
    yield;
  }
  return compiled;
}
