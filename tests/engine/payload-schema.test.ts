import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { compileSchema } from '@/lib/engine/payload-schema';
import { buildAutomaton, occursIn } from '@/lib/engine/schema/automaton';
import { atOnce } from '@/lib/engine/slices';
import { cyclicSchema, LONG_NAME, nameSchema, nestedSchema } from '../support/costly-rules';
import { range } from '../support/scene';

const check = (schema, payload) => atOnce(compileSchema(schema))(payload, JSON.stringify(payload).length);
const misfitOf = (schema, payload) => atOnce(check(schema, payload));

const D7 = { $schema: 'http://json-schema.org/draft-07/schema#' };
const D2019 = { $schema: 'https://json-schema.org/draft/2019-09/schema' };
const D2020 = { $schema: 'https://json-schema.org/draft/2020-12/schema' };
const text = { $ref: '#/definitions/text', definitions: { text: { type: 'string' } } };
const tree = (anchor, reference) => ({
  ...anchor,
  $ref: 'tree',
  required: ['id'],
  $defs: { tree: { $id: 'tree', ...anchor, properties: { child: reference } } },
});

test.each([
  [{ multipleOf: 0.01 }, 19.99, 19.999],
  [{ multipleOf: 1e-8 }, 1e21, 1e-9],
  [{ multipleOf: 3 }, -9, 10],
  [{ pattern: '^\\d{3}\\-\\d{4}$' }, '555-0100', '5550100'],
  [{ pattern: '^[\\w-.]+\\_\\p{L}$' }, 'a-b._é', 'a_1'],
  [{ pattern: '^{a}]$' }, '{a}]', 'a'],
  [{ pattern: '^(?!\\s*$)(?=.*\\d).{1,4096}(?<!x)$' }, 'a1', 'a1x'],
  [{ pattern: '^(["\'])\\w*\\1$' }, '"a"', '"a\''],
  [{ pattern: '^.{0,65535}$' }, 'a', '\n'],
  [{ nullable: true, allOf: [{ type: 'object' }] }, null, 1],
  [{ nullable: false, allOf: [{ type: 'object' }] }, {}, null],
  [{ nullable: true, type: 'string' }, null, 1],
  [{ required: ['constructor'] }, { constructor: 1 }, {}],
  [{ properties: { toString: { type: 'string' } } }, {}, { toString: 1 }],
  [{ dependencies: { valueOf: ['a'], b: { required: ['c'] } } }, {}, { b: 1 }],
  [{ enum: [{ valueOf: 1, a: [2] }, 1] }, { a: [2], valueOf: 1 }, '1'],
  [{ const: null }, null, 0],
  [
    { uniqueItems: true },
    [1, '1', [1], { 0: 1 }, [[], 1], [[1]]],
    [
      { a: 1, b: 2 },
      { b: 2, a: 1 },
    ],
  ],
  [{ type: 'integer', exclusiveMinimum: 1, maximum: 2 }, 2, 1],
  [{ minLength: 2, maxLength: 2 }, '😀😀', '😀'],
  [{ minItems: 1, maxProperties: 1 }, { a: 1 }, []],
  [{ format: 'email' }, 'a@example.com', 'a'],
  [{ format: 'url' }, `https://example.com/${'a'.repeat(200)}`, `https://10.0.0.1/${'a'.repeat(200)}`],
  [{ format: 'int32' }, 1, 2 ** 31],
  [{ format: 'date', formatMinimum: '2020-01-02' }, '2020-01-02', '2020-01-01'],
  [{ patternProperties: { '^x': { type: 'number' } }, additionalProperties: false }, { x1: 1 }, { y: 1 }],
  [{ propertyNames: { maxLength: 1 } }, { a: 1 }, { ab: 1 }],
  [{ items: [{ const: 1 }], additionalItems: false }, [1], [1, 2]],
  [{ if: { type: 'string' }, then: { not: { const: 'a' } }, else: false }, 'b', 'a'],
  [{ ...text, maxLength: 1 }, 'a', 'ab'],
  [{ ...D7, ...text, maxLength: 1 }, 'ab', 1],
  [{ items: { $ref: '#a' }, definitions: { a: { $id: '#a', type: 'null' } } }, [null], [1]],
  [{ $ref: D7.$schema }, { type: 'string' }, { type: 'text' }],
  [{ ...D2020, prefixItems: [true], contains: { const: 2 }, unevaluatedItems: false }, [1, 2], [1, 2, 3]],
  [{ ...D2019, contains: { const: 1 }, maxContains: 1 }, [1, 2], [1, 1]],
  [{ ...D2019, anyOf: [{ properties: { a: { const: 1 } } }, true], unevaluatedProperties: false }, { a: 1 }, { a: 2 }],
  [
    { ...D2020, ...tree({ $dynamicAnchor: 'n' }, { $dynamicRef: '#n' }) },
    { id: 1, child: { id: 2 } },
    { id: 1, child: {} },
  ],
  [
    { ...D2019, ...tree({ $recursiveAnchor: true }, { $recursiveRef: '#' }) },
    { id: 1, child: { id: 2 } },
    { id: 1, child: {} },
  ],
  [cyclicSchema, { name: 'Tom', lives: 9 }, { name: 'Tom' }],
  [cyclicSchema, { name: 'Rex', breed: 'pug' }, { breed: 'pug' }],
  [nameSchema, { name: 'Acme Inc' }, { name: LONG_NAME }],
  [nestedSchema('allOf', { type: 'string' }), 'a', 1],
  [nestedSchema('anyOf', { type: 'string' }), 'a', 1],
])('schema %# takes one payload and refuses the other', (schema, fitting, misfitting) => {
  expect(misfitOf(schema, fitting)).toBeUndefined();
  expect(misfitOf(schema, misfitting)?.message).toMatch(/^By the event type's schema/);
});

test('every price is a multiple of 0.01', () => {
  expect(
    misfitOf(
      { items: { multipleOf: 0.01 } },
      range(100_000).map((cents) => cents / 100),
    ),
  ).toBeUndefined();
});

test('a misfit is named by its path', () => {
  expect(misfitOf({ properties: { 7: { items: { required: ['a/b'] } } } }, { 7: [{ 'a/b': 1 }, {}] })).toEqual({
    path: ['payload', '7', 1, 'a/b'],
    message: "By the event type's schema, “7[1].a/b” is required.",
  });
});

test.each([
  [{ properties: { a: { minimum: '1' } } }, '#/properties/a/minimum must be a number'],
  [{ pattern: '(' }, 'Invalid regular expression'],
  [{ $ref: '#/definitions/constructor', definitions: {} }, 'leads to nothing'],
  [{ $ref: '#/components/a', components: { a: { required: true } } }, 'required has the wrong type'],
])('the schema %j is refused', (schema, reason) => {
  expect(() => atOnce(compileSchema(schema))).toThrow(reason);
});

test.each([
  ['pattern', nameSchema, (size) => ({ name: `${'a'.repeat(size)}!` })],
  ['a lookahead', { pattern: '(?=(a+)+b)' }, (size) => 'a'.repeat(size)],
  ['patternProperties', { patternProperties: { '^(a+)+$': false } }, (size) => ({ [`${'a'.repeat(size)}!`]: 1 })],
  ['format', { format: 'url' }, (size) => `http://${':'.repeat(size)}`],
  ['uniqueItems', { uniqueItems: true }, (size) => range(size).map((n) => ({ n }))],
  ['enum', { items: { enum: range(5000).map((n) => ({ n })) } }, (size) => range(size).map(() => ({ n: 4999 }))],
])('%s takes linear time, and pauses', (_name, schema, payloadOf) => {
  const [small, large] = [10_000, 40_000].map((size) => [...check(schema, payloadOf(size))].length);
  expect(small).toBeGreaterThan(10);
  expect(large).toBeLessThan(small * 4.5);
});

test('what cannot be judged in linear time is refused, with the reason', () => {
  expect(misfitOf({ pattern: '^(a+)+\\1$' }, `${'a'.repeat(60)}!`).message).toMatch(/pattern .* takes too long/);
  const tangled = nestedSchema('allOf', { $ref: '#/definitions/0' });
  expect(misfitOf(tangled, 1).message).toMatch(/schema takes too long/);
});

test('the deepest payload and a long chain of references do not overflow the stack', () => {
  const links = range(100).map((n) => ({ allOf: [{ $ref: `#/definitions/${n + 1}` }] }));
  const schema = { $ref: '#/definitions/0', definitions: { ...links, 100: { type: 'array', items: { $ref: '#' } } } };
  expect(misfitOf(schema, JSON.parse(`${'['.repeat(256)}1${']'.repeat(256)}`)).path).toHaveLength(257);
});

test('patterns match just what JavaScript matches', () => {
  const { pattern } = fc.letrec((tie) => ({
    pattern: fc.array(tie('piece'), { maxLength: 3 }).map((pieces) => pieces.join('')),
    piece: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom('a', 'b?', '.', '[^a]+', '\\w*?', '\\s', '😀', '\\u0061', '[\\]a]', '^', '$', '\\b', '|'),
      fc
        .tuple(fc.constantFrom('(', '(?:'), tie('pattern'), fc.constantFrom(')', ')*', ')+', '){2}', '){1,2}', '){2,}'))
        .map((parts) => parts.join('')),
      fc.tuple(fc.constantFrom('(?=', '(?!', '(?<=', '(?<!'), tie('pattern')).map((parts) => `${parts.join('')})`),
    ),
  }));
  const texts = fc.string({ unit: fc.constantFrom('a', 'b', ' ', '\n', '😀'), maxLength: 5 });
  const agrees = fc.property(pattern, fc.constantFrom('', 'u'), texts, (source, flags, text) => {
    // V8 also tries to start between the halves of a surrogate pair, which the standard does not.
    const native = new RegExp(`^[^]*?(?:${source})`, flags);
    const automaton = buildAutomaton(new RegExp(source, flags));
    fc.pre(automaton !== undefined);
    expect(atOnce(occursIn(automaton, text))).toBe(native.test(text));
  });
  fc.assert(agrees, { seed: 7, numRuns: 10_000 });
});
