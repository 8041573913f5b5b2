import { isObject, type JsonObject, valueSet } from './json-values';
import { type Field, isIndex } from './payload-field';
import { atOnce, spend, type Work } from './slices';

export const MAX_FILTER_LENGTH = 4096;

/** No value in a filter has a longer `equalityKey`. */
const LONGEST_KEY = 4 * MAX_FILTER_LENGTH;

const isOrderable = (value: unknown) => typeof value === 'number' || typeof value === 'string';
const isQueryList = (value: unknown) => Array.isArray(value) && value.length > 0 && value.every(isObject);

type Rule = [fits: (operand: unknown) => boolean, expected: string];

const ANYTHING: Rule = [() => true, ''];
const ORDERABLE: Rule = [isOrderable, 'a number or a string'];
const LIST: Rule = [Array.isArray, 'an array'];
const QUERIES: Rule = [isQueryList, 'an array of one or more queries'];

/** Nothing here runs code or a regular expression. */
const OPERATORS = new Map<string, Rule>(
  Object.entries({
    $eq: ANYTHING,
    $ne: ANYTHING,
    $gt: ORDERABLE,
    $gte: ORDERABLE,
    $lt: ORDERABLE,
    $lte: ORDERABLE,
    $in: LIST,
    $nin: LIST,
    $exists: [(operand) => typeof operand === 'boolean', 'true or false'],
    $and: QUERIES,
    $or: QUERIES,
    $not: [isObject, 'a query'],
  }),
);

function checkMember(key: string, value: unknown) {
  // Beyond this, neighbouring integers parse to one number, and the filter would match the wrong events.
  if (Number.isInteger(value) && !Number.isSafeInteger(value)) {
    throw new Error('A filter cannot compare integers above 9007199254740991 exactly. Publish them as strings.');
  }
  if (!key.startsWith('$')) return value;
  const [fits, expected] = OPERATORS.get(key) ?? [];
  if (!fits) throw new Error(`${key} is not supported. Use ${[...OPERATORS.keys()].join(', ')}.`);
  if (!fits(value)) throw new Error(`${key} takes ${expected}.`);
  return value;
}

/** A dotted path that a filter names. `slot` is its place in the fields that a `Test` is given. */
interface Path {
  slot: number;
  steps: { name: string; indexed: boolean }[];
  /** Whether it is compared with an object or an array. */
  comparesContainers: boolean;
}

type Test = (fields: Field[]) => boolean;

function not(test: Test): Test {
  return (fields) => !test(fields);
}

function allOf(tests: Test[]): Test {
  return tests.length === 1 ? tests[0]! : (fields) => tests.every((test) => test(fields));
}

const hasOperator = (value: unknown): value is JsonObject =>
  isObject(value) && Object.keys(value).some((key) => key.startsWith('$'));

function overlap(some: Set<unknown>, others: Set<unknown>): boolean {
  if (some.size > others.size) return overlap(others, some);
  for (const value of some) if (others.has(value)) return true;
  return false;
}

function isAmong(path: Path, values: unknown[]): Test {
  const { slot } = path;
  const { scalars, containers } = atOnce(valueSet(values));
  if (containers.size > 0) {
    path.comparesContainers = true;
    return (fields) => overlap(scalars, fields[slot]!.scalars) || overlap(containers, fields[slot]!.containers!);
  }
  const [only] = scalars;
  if (scalars.size === 1) return (fields) => fields[slot]!.scalars.has(only);
  return (fields) => overlap(scalars, fields[slot]!.scalars);
}

/** Numbers compare only with numbers, and strings with strings. */
function compares({ slot }: Path, operator: string, bound: number | string): Test {
  const type = typeof bound as 'number' | 'string';
  const [above, orEqual] = [operator.startsWith('$gt'), operator.endsWith('e')];
  return (fields) => {
    const value = (above ? fields[slot]!.greatest : fields[slot]!.least)[type];
    return value !== undefined && (value === bound ? orEqual : value > bound === above);
  };
}

/** Gives the query's test, and the paths that it reads. */
function translate(query: JsonObject) {
  const paths = new Map<string, Path>();

  function pathOf(names: string[]) {
    const key = JSON.stringify(names);
    const steps = names.map((name) => ({ name, indexed: isIndex(name) }));
    if (!paths.has(key)) paths.set(key, { slot: paths.size, steps, comparesContainers: false });
    return paths.get(key)!;
  }

  function ofOperator(names: string[], operator: string, operand: unknown): Test {
    if (operator === '$not') return not(ofQuery(names, operand as JsonObject));
    if (operator === '$and' || operator === '$or') {
      const tests = (operand as JsonObject[]).map((inner) => ofQuery(names, inner));
      return operator === '$and' ? allOf(tests) : (fields) => tests.some((test) => test(fields));
    }
    const path = pathOf(names);
    if (operator === '$exists') return (fields) => fields[path.slot]!.exists === operand;
    if (operator === '$eq') return isAmong(path, [operand]);
    if (operator === '$ne') return not(isAmong(path, [operand]));
    if (!Array.isArray(operand)) return compares(path, operator, operand as number | string);
    if (operand.some(hasOperator)) throw new Error(`${operator} takes values, not operators.`);
    return operator === '$in' ? isAmong(path, operand) : not(isAmong(path, operand));
  }

  function ofMember(names: string[], key: string, value: unknown): Test {
    if (key.startsWith('$')) return ofOperator(names, key, value);
    const inner = [...names, ...key.split('.')];
    if (!hasOperator(value)) return ofOperator(inner, '$eq', value);
    const stray = Object.keys(value).find((name) => !name.startsWith('$') || name === '$and' || name === '$or');
    if (stray !== undefined) throw new Error(`${stray} cannot stand among the operators of the field ${key}.`);
    return ofQuery(inner, value);
  }

  function ofQuery(names: string[], members: JsonObject): Test {
    return allOf(Object.entries(members).map(([key, value]) => ofMember(names, key, value)));
  }

  return { test: ofQuery([], query), paths: [...paths.values()] };
}

export type Filter = (payload: Field) => Work<boolean>;

/** Compiles a MongoDB-style query, or throws an error that says what is wrong with it. */
export function compileFilter(text: string): Filter {
  if (text.length > MAX_FILTER_LENGTH) throw new Error(`A filter has at most ${MAX_FILTER_LENGTH} characters.`);
  const query = JSON.parse(text, checkMember);
  if (!isObject(query)) throw new Error('A filter is a JSON object, such as {"amount": {"$gte": 100}}.');
  const { test, paths } = translate(query);
  return function* (payload) {
    const fields = [];
    for (const { steps, comparesContainers } of paths) {
      let field = payload;
      for (const { name, indexed } of steps)
        field = field.knownChild(name, indexed) ?? (yield* field.child(name, indexed));
      if (!field.isRead) yield* field.read();
      if (comparesContainers && !field.containers) yield* field.readContainers(LONGEST_KEY);
      fields.push(field);
    }
    if (spend(text.length >> 2)) yield;
    return test(fields);
  };
}
