import { isObject, type JsonObject } from '../json-values';
import { spend } from '../slices';
import { hasMembers, namesOf, operand } from './assertions';
import type { Draft } from './documents';
import { judgeAlso, judgePart, type Judging, type Rule, type Schema, type Visit } from './judge';
import { compilePattern } from './pattern';

// The keywords that apply other schemas to a value, or to its members and items.

interface Context {
  source: JsonObject;
  draft: Draft;
  schemaOf(source: unknown): Schema;
}

const one = ({ source, schemaOf }: Context, keyword: string) =>
  source[keyword] === undefined ? undefined : schemaOf(source[keyword]);

const list = ({ source, schemaOf }: Context, keyword: string) =>
  operand(source, keyword, Array.isArray)?.map((inner) => schemaOf(inner));

const entries = ({ source }: Context, keyword: string) => Object.entries(operand(source, keyword, isObject) ?? {});

function* judgeAt(schema: Schema, container: object, at: string | number, visit: Visit): Judging {
  const misfit = yield* judgePart(schema, Reflect.get(container, at), visit);
  visit.evaluated?.add(at);
  return misfit && { at, misfit };
}

function allOf(context: Context): Rule | undefined {
  const schemas = list(context, 'allOf');
  if (!schemas) return undefined;
  return function* (value, visit) {
    for (const schema of schemas) {
      const misfit = yield* judgeAlso(schema, value, visit);
      if (misfit) return misfit;
    }
  };
}

function anyOf(context: Context): Rule | undefined {
  const schemas = list(context, 'anyOf');
  if (!schemas) return undefined;
  return function* (value, visit) {
    let fits = false;
    for (const schema of schemas) {
      if (!(yield* judgeAlso(schema, value, visit))) fits = true;
      // Every schema that fits adds to what counts as evaluated.
      if (fits && !visit.evaluated) break;
    }
    return fits ? undefined : 'must have one of the allowed forms';
  };
}

function oneOf(context: Context): Rule | undefined {
  const schemas = list(context, 'oneOf');
  if (!schemas) return undefined;
  return function* (value, visit) {
    let fitting = 0;
    for (const schema of schemas) if (!(yield* judgeAlso(schema, value, visit)) && ++fitting > 1) break;
    return fitting === 1 ? undefined : 'must have exactly one of the allowed forms';
  };
}

function not(context: Context): Rule | undefined {
  const schema = one(context, 'not');
  if (!schema) return undefined;
  return function* (value, visit) {
    return (yield* judgeAlso(schema, value, visit)) ? undefined : 'has a form that is ruled out';
  };
}

function conditional(context: Context): Rule | undefined {
  const condition = one(context, 'if');
  if (!condition) return undefined;
  const [then, otherwise] = [one(context, 'then'), one(context, 'else')];
  return function* (value, visit) {
    const branch = (yield* judgeAlso(condition, value, visit)) ? otherwise : then;
    return branch && (yield* judgeAlso(branch, value, visit));
  };
}

function dependencies(context: Context): Rule | undefined {
  const keywords = context.draft === 7 ? ['dependencies'] : ['dependencies', 'dependentRequired', 'dependentSchemas'];
  const dependents = keywords
    .flatMap((keyword) => entries(context, keyword))
    .map(([name, needs]) => ({ name, needs: Array.isArray(needs) ? hasMembers(needs) : context.schemaOf(needs) }));
  if (dependents.length === 0) return undefined;
  return function* (value, visit) {
    if (!isObject(value)) return undefined;
    if (spend(dependents.length)) yield;
    for (const { name, needs } of dependents) {
      if (!Object.hasOwn(value, name)) continue;
      const misfit = yield* 'rules' in needs ? judgeAlso(needs, value, visit) : needs(value);
      if (misfit) return misfit;
    }
  };
}

function properties(context: Context): Rule | undefined {
  const named = entries(context, 'properties').map(([name, inner]) => ({ name, schema: context.schemaOf(inner) }));
  if (named.length === 0) return undefined;
  return function* (value, visit) {
    if (!isObject(value)) return undefined;
    if (spend(named.length)) yield;
    for (const { name, schema } of named) {
      const misfit = Object.hasOwn(value, name) && (yield* judgeAt(schema, value, name, visit));
      if (misfit) return misfit;
    }
  };
}

function otherProperties(context: Context): Rule | undefined {
  const named = operand(context.source, 'properties', isObject) ?? {};
  const patterned = entries(context, 'patternProperties').map(([pattern, inner]) => ({
    pattern: compilePattern(pattern),
    schema: context.schemaOf(inner),
  }));
  const additional = one(context, 'additionalProperties');
  if (patterned.length === 0 && !additional) return undefined;
  return function* (value, visit) {
    if (!isObject(value)) return undefined;
    for (const name of yield* namesOf(value)) {
      const schemas = [];
      for (const { pattern, schema } of patterned) if (yield* pattern(name)) schemas.push(schema);
      if (additional && schemas.length === 0 && !Object.hasOwn(named, name)) {
        if (context.source.additionalProperties === false) return { at: name, misfit: 'is not an allowed field' };
        schemas.push(additional);
      }
      for (const schema of schemas) {
        const misfit = yield* judgeAt(schema, value, name, visit);
        if (misfit) return misfit;
      }
    }
  };
}

function propertyNames(context: Context): Rule | undefined {
  const schema = one(context, 'propertyNames');
  if (!schema) return undefined;
  return function* (value, visit) {
    for (const name of isObject(value) ? yield* namesOf(value) : []) {
      if (yield* judgePart(schema, name, visit)) return { at: name, misfit: 'is not an allowed name' };
    }
  };
}

function items(context: Context): Rule | undefined {
  const isTuple = context.draft !== 2020 && Array.isArray(context.source.items);
  const first = isTuple ? list(context, 'items') : context.draft === 2020 ? list(context, 'prefixItems') : undefined;
  const rest = one(context, isTuple ? 'additionalItems' : 'items');
  if (!first && !rest) return undefined;
  return function* (value, visit) {
    if (!Array.isArray(value)) return undefined;
    for (let index = 0; index < value.length; index++) {
      const schema = first?.[index] ?? rest;
      const misfit = schema && (yield* judgeAt(schema, value, index, visit));
      if (misfit || !schema) return misfit;
    }
  };
}

function contains(context: Context): Rule | undefined {
  const schema = one(context, 'contains');
  if (!schema) return undefined;
  const limits: { minContains?: number; maxContains?: number } = context.draft === 7 ? {} : context.source;
  const { minContains = 1, maxContains = Infinity } = limits;
  return function* (value, visit) {
    if (!Array.isArray(value)) return undefined;
    let count = 0;
    for (const [index, item] of value.entries()) {
      if (yield* judgePart(schema, item, visit)) continue;
      if (++count > maxContains) return `must have ${maxContains} or fewer items of the required form`;
      if (context.draft === 2020) visit.evaluated?.add(index);
    }
    return count < minContains ? `must have ${minContains} or more items of the required form` : undefined;
  };
}

function unevaluated(context: Context): Rule | undefined {
  if (context.draft === 7) return undefined;
  const [ofMembers, ofItems] = [one(context, 'unevaluatedProperties'), one(context, 'unevaluatedItems')];
  if (!ofMembers && !ofItems) return undefined;
  return function* (value, visit) {
    const schema = Array.isArray(value) ? ofItems : isObject(value) && ofMembers;
    if (!schema) return undefined;
    for (const at of Array.isArray(value) ? value.keys() : yield* namesOf(value as JsonObject)) {
      const misfit = !visit.evaluated!.has(at) && (yield* judgeAt(schema, value as object, at, visit));
      if (misfit) return misfit;
    }
  };
}

/** `unevaluated` is last, since it asks what the others have judged. */
const APPLICATORS = [
  properties,
  otherProperties,
  propertyNames,
  dependencies,
  items,
  contains,
  allOf,
  anyOf,
  oneOf,
  not,
  conditional,
  unevaluated,
];

export const applicatorsOf = (context: Context) => APPLICATORS.flatMap((compile) => compile(context) ?? []);
