import sift from 'sift';

export const MAX_FILTER_LENGTH = 4096;

const isObject = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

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
  if (key.split('.').includes('__proto__')) throw new Error('A filter cannot name __proto__.');
  if (!key.startsWith('$')) return value;
  const [fits, expected] = OPERATORS.get(key) ?? [];
  if (!fits) throw new Error(`${key} is not supported. Use ${[...OPERATORS.keys()].join(', ')}.`);
  if (!fits(value)) throw new Error(`${key} takes ${expected}.`);
  return value;
}

/** Compiles a MongoDB-style query, or throws an error that says what is wrong with it. */
export function compileFilter(text: string): (payload: unknown) => boolean {
  if (text.length > MAX_FILTER_LENGTH) throw new Error(`A filter has at most ${MAX_FILTER_LENGTH} characters.`);
  const query = JSON.parse(text, checkMember);
  if (!isObject(query)) throw new Error('A filter is a JSON object, such as {"amount": {"$gte": 100}}.');
  const test = sift(query);
  return (payload) => {
    try {
      return test(payload);
    } catch {
      // A key such as "hasOwnProperty" can trip the library. An event too many is better than one lost.
      return true;
    }
  };
}
