import type { Format } from 'ajv';
import { fullFormats } from 'ajv-formats/dist/formats.js';
import { equalityKey, isContainer, isObject, type JsonObject, valueSet } from '../json-values';
import { spend, type Work } from '../slices';
import type { Rule, Verdict } from './judge';
import { compilePattern, patternOf } from './pattern';

// The keywords that judge a value by itself, without another schema.

const isNumber = (value: unknown) => typeof value === 'number';
const isString = (value: unknown) => typeof value === 'string';

const TYPES = new Map<unknown, (value: unknown) => boolean>([
  ['null', (value) => value === null],
  ['boolean', (value) => typeof value === 'boolean'],
  ['integer', (value) => isNumber(value) && Math.trunc(value) === value],
  ['number', isNumber],
  ['string', isString],
  ['array', Array.isArray],
  ['object', isObject],
]);

const TYPE_WORDS: Record<string, string> = {
  null: 'null',
  integer: 'an integer',
  array: 'an array',
  object: 'an object',
};

/** A schema under an unknown keyword escapes the meta-schema, but a reference can still lead to it. */
export function operand<Value>(source: JsonObject, keyword: string, fits: (value: unknown) => value is Value) {
  const value = source[keyword];
  if (value === undefined || fits(value)) return value;
  throw new Error(`The value of ${keyword} has the wrong type.`);
}

function hasType(names: unknown[]): Rule {
  const tests = names.map((name) => TYPES.get(name));
  if (tests.includes(undefined)) throw new Error(`A type is one of ${[...TYPES.keys()].join(', ')}.`);
  const misfit = `must be ${names.map((name) => TYPE_WORDS[String(name)] ?? `a ${name}`).join(' or ')}`;
  return (value) => (tests.some((test) => test!(value)) ? undefined : misfit);
}

/** Names the values if they are few and short. */
function mustBeAmong(values: unknown[]) {
  const named =
    values.length <= 10 && !values.some(isContainer) && values.map((value) => JSON.stringify(value)).join(' or ');
  return named && named.length <= 200 ? `must be ${named}` : 'must be one of the allowed values';
}

function* isAmong(values: unknown[]): Work<Rule> {
  const misfit = mustBeAmong(values);
  const { scalars, containers, longestKey } = yield* valueSet(values);
  function* amongContainers(value: object): Work<Verdict> {
    return longestKey && containers.has(yield* equalityKey(value, longestKey)) ? undefined : misfit;
  }
  return (value) => (isContainer(value) ? amongContainers(value) : scalars.has(value) ? undefined : misfit);
}

/** A number as digits and a power of ten, just as it is written. */
function decimal(value: number) {
  const [mantissa, exponent] = value.toExponential().split('e') as [string, string];
  const [whole, fraction = ''] = mantissa.split('.');
  return { digits: BigInt(whole + fraction), power: Number(exponent) - fraction.length };
}

/** In decimal, since 19.99 / 0.01 is no whole number in floating point. */
function isMultiple(value: number, factor: number) {
  if (Number.isSafeInteger(value) && Number.isSafeInteger(factor)) return value % factor === 0;
  if (!Number.isFinite(value) || !factor) return false;
  const [a, b] = [decimal(value), decimal(factor)];
  const scale = 10n ** BigInt(Math.abs(a.power - b.power));
  return (a.power >= b.power ? (a.digits * scale) % b.digits : a.digits % (b.digits * scale)) === 0n;
}

type Comparison = [words: string, holds: (value: number, limit: number) => boolean];

const COMPARISONS: Record<string, Comparison> = {
  maximum: ['at most', (value, limit) => value <= limit],
  minimum: ['at least', (value, limit) => value >= limit],
  exclusiveMaximum: ['below', (value, limit) => value < limit],
  exclusiveMinimum: ['above', (value, limit) => value > limit],
};

const NUMBER_LIMITS: Record<string, Comparison> = { ...COMPARISONS, multipleOf: ['a multiple of', isMultiple] };

function* countCharacters(text: string): Work<number> {
  let count = 0;
  for (let at = 0; at < text.length; at += text.codePointAt(at)! > 0xffff ? 2 : 1) {
    if (++count % 64 === 0 && spend(8)) yield;
  }
  return count;
}

export function* namesOf(object: JsonObject): Work<string[]> {
  const names = Object.keys(object);
  if (spend(names.length)) yield;
  return names;
}

function sizeRules(source: JsonObject): Rule[] {
  function limitsOf(suffix: string, unit: string) {
    const [least, most] = [operand(source, `min${suffix}`, isNumber), operand(source, `max${suffix}`, isNumber)];
    if (least === undefined && most === undefined) return undefined;
    return (size: number) => {
      if (size < (least ?? 0)) return `must have ${least} or more ${unit}`;
      return size > (most ?? Infinity) ? `must have ${most} or fewer ${unit}` : undefined;
    };
  }
  const rules: Rule[] = [];
  const items = limitsOf('Items', 'items');
  if (items) rules.push((value) => (Array.isArray(value) ? items(value.length) : undefined));
  const characters = limitsOf('Length', 'characters');
  if (characters) {
    rules.push(function* (value) {
      return isString(value) ? characters(yield* countCharacters(value)) : undefined;
    });
  }
  const properties = limitsOf('Properties', 'properties');
  if (properties) {
    rules.push(function* (value) {
      return isObject(value) ? properties((yield* namesOf(value)).length) : undefined;
    });
  }
  return rules;
}

function* hasUniqueItems(value: unknown): Work<Verdict> {
  if (!Array.isArray(value)) return undefined;
  const seen = new Map<string, number>();
  for (const [index, item] of value.entries()) {
    const key = yield* equalityKey(item);
    if (seen.has(key)) return `must not repeat an item, as [${seen.get(key)}] and [${index}] do`;
    seen.set(key, index);
  }
}

export function hasMembers(names: unknown[]) {
  return function* (value: unknown): Work<Verdict> {
    if (!isObject(value)) return undefined;
    if (spend(names.length)) yield;
    const name = names.find((name) => !Object.hasOwn(value, String(name)));
    return name === undefined ? undefined : { at: String(name), misfit: 'is required' };
  };
}

/** Some formats' expressions backtrack, which is harmless, and quicker, up to this length. */
const SHORT_TEXT = 100;

function formatRules(name: string, source: JsonObject): Rule[] {
  const format: Format = Object.hasOwn(fullFormats, name) ? fullFormats[name as keyof typeof fullFormats] : true;
  if (format === true || isString(format)) return [];
  const definition = 'validate' in format ? format : { validate: format, type: 'string', compare: undefined };
  const { validate, type = 'string', compare } = definition;
  const pattern = validate instanceof RegExp && patternOf(validate);
  const test = (validate instanceof RegExp ? validate.test.bind(validate) : validate) as (value: unknown) => boolean;
  const rules: Rule[] = [
    function* (value) {
      if (typeof value !== type) return undefined;
      const { length } = String(value);
      const fits = pattern && length > SHORT_TEXT ? yield* pattern(value as string) : test(value);
      if (spend(length)) yield;
      return fits ? undefined : `must be in the format "${name}"`;
    },
  ];
  // `formatMinimum` and its like, for dates and times.
  for (const [keyword, [words, holds]] of Object.entries(COMPARISONS)) {
    const limit = operand(source, `format${keyword[0]!.toUpperCase()}${keyword.slice(1)}`, isString);
    if (limit === undefined) continue;
    if (!compare) throw new Error(`The format ${name} has no order, so it cannot have a limit.`);
    rules.push((value) => {
      const order = isString(value) ? compare(value as never, limit as never) : undefined;
      return order === undefined || holds(order, 0) ? undefined : `must be ${words} ${limit}`;
    });
  }
  return rules;
}

export function* assertionsOf(source: JsonObject, checksFormats: boolean): Work<Rule[]> {
  const rules: Rule[] = [];
  if (source.type !== undefined) rules.push(hasType([source.type, source.nullable === true ? 'null' : []].flat()));
  if (source.const !== undefined) rules.push(yield* isAmong([source.const]));
  const allowed = operand(source, 'enum', Array.isArray);
  if (allowed) rules.push(yield* isAmong(allowed));
  for (const [keyword, [words, holds]] of Object.entries(NUMBER_LIMITS)) {
    const limit = operand(source, keyword, isNumber);
    if (limit === undefined) continue;
    rules.push((value) => (!isNumber(value) || holds(value, limit) ? undefined : `must be ${words} ${limit}`));
  }
  rules.push(...sizeRules(source));
  const written = operand(source, 'pattern', isString);
  if (written !== undefined) {
    const pattern = compilePattern(written);
    rules.push(function* (value) {
      return !isString(value) || (yield* pattern(value)) ? undefined : `must match the pattern "${written}"`;
    });
  }
  const format = operand(source, 'format', isString);
  if (format && checksFormats) rules.push(...formatRules(format, source));
  const required = operand(source, 'required', Array.isArray);
  if (required) rules.push(hasMembers(required));
  if (source.uniqueItems === true) rules.push(hasUniqueItems);
  return rules;
}
