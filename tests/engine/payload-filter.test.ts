import { expect, test } from 'vitest';
import { Field } from '@/lib/engine/payload-field';
import { compileFilter } from '@/lib/engine/payload-filter';
import { atOnce, inSlices, spend } from '@/lib/engine/slices';
import { manyItems, objectsFilter } from '../support/costly-rules';
import { range } from '../support/scene';

const passes = (filter, payload) => atOnce(compileFilter(JSON.stringify(filter))(new Field(payload)));
const many = (last) => [...range(20).map((b) => ({ b })), last];

test.each([
  [{ 'parcels.length': { $gt: 100 } }, { parcels: [{ length: 180 }] }, { parcels: range(180) }],
  [{ 'name.length': 3 }, { name: { length: 3 } }, { name: 'abc' }],
  [{ constructor: { $exists: true } }, { constructor: 1 }, {}],
  [{ 'a.hasOwnProperty': 1 }, { a: [{ hasOwnProperty: 1 }] }, { a: [{ hasOwnProperty: 2 }] }],
  [{ toString: null }, {}, { toString: 1 }],
  [{ '__proto__.a': 1 }, JSON.parse('{"__proto__": {"a": 1}}'), { a: 1 }],
  [{ a: 1 }, { a: [2, [1]] }, { a: '1' }],
  [{ a: [1, 2] }, { a: [1, 2] }, { a: [2, 1] }],
  [{ a: { x: 1, y: null } }, { a: { y: null, x: 1 } }, { a: { x: 1, z: 2 } }],
  [{ 'a.1': 'y' }, { a: ['x', 'y'] }, { a: ['y', 'x'] }],
  [{ 'a.0.b': 1 }, { a: [{ b: 1 }] }, { a: [{ b: 2 }, { b: 1 }] }],
  [{ 'a.b': null }, { a: [{ b: 1 }, {}] }, { a: [{ b: 1 }] }],
  [{ 'a.b': null }, { a: many({}) }, { a: many({ b: 1 }) }],
  [{ 'a.c': 1, 'a.d': { $exists: false } }, { a: many({ c: 1 }) }, { a: many({ c: 1, d: null }) }],
  [{ a: { $ne: 1 } }, {}, { a: [1, 2] }],
  [{ a: { $nin: [1, { b: 1 }] } }, { a: [2, {}] }, { a: [2, { b: 1 }] }],
  [{ a: { $in: [null, 1] } }, {}, { a: 2 }],
  [{ a: { $gt: 1, $lte: 5 } }, { a: 5 }, { a: 1 }],
  [{ a: { $gte: 1, $lt: 5 } }, { a: [0, 9] }, { a: 5 }],
  [{ a: { $lt: 'b' } }, { a: 'a' }, { a: 0 }],
  [{ a: { $not: { $gt: 1 } } }, {}, { a: [0, 2] }],
  [{ $not: { a: 1 } }, null, { a: 1 }],
  [{ $and: [{ a: 1 }, { $or: [{ b: 1 }, { c: 1 }] }] }, { a: 1, c: 1 }, { b: 1, c: 1 }],
  [{ a: 1 }, [{ a: 1 }], 'a'],
])('the filter %j passes one payload and not the other', (filter, passing, failing) => {
  expect([passes(filter, passing), passes(filter, failing)]).toEqual([true, false]);
});

test.each([{ a: { $gt: 1, b: 2 } }, { a: { $or: [{ b: 1 }] } }, { a: { $in: [{ $gt: 1 }] } }])(
  'the filter %j is refused',
  (filter) => expect(() => passes(filter, {})).toThrow(/operators/),
);

test('a large payload is read in pieces, and once for all filters', () => {
  const payload = new Field(manyItems({ b: 1 }));
  const pauses = (filter) => [...compileFilter(JSON.stringify(filter))(payload)].length;
  expect(pauses(objectsFilter)).toBeGreaterThan(100);
  expect(pauses({ 'items.a': 2 })).toBeGreaterThan(100);
  expect(pauses({ items: { c: 1 }, $or: range(200).map((n) => ({ [`items.x${n}`]: 1 })) })).toBeLessThan(3);
});

test("one owner's long work holds up neither timers nor another owner's, and its failure is its own", async () => {
  let released = false;
  function* untilReleased() {
    while (!released) yield;
    throw new Error('Broken');
  }
  function* count(to) {
    let counted = 0;
    for (; counted < to; counted++) if (spend(1)) yield;
    return counted;
  }
  const [long, behind] = [inSlices('a', untilReleased()), inSlices('a', count(1))];
  expect(await inSlices('b', count(1e6))).toBe(1e6);
  setTimeout(() => (released = true));
  await expect(long).rejects.toThrow('Broken');
  expect(await behind).toBe(1);
});
