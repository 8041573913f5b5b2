import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { tokensAt } from '@/lib/engine/gate';
import { fitsPattern } from '@/lib/engine/matches';
import { retryWait, scheduleSpan } from '@/lib/engine/retry';
import { idFloor, newId, timeOfId } from '@/lib/ids';
import { elementTexts, parseKeepingSource } from '@/lib/json-source';
import { page } from '@/lib/operations/paging';
import { formatPayload, readPayload } from '@/lib/payload';

const check = (...args) => fc.assert(fc.property(...args), { seed: 7, numRuns: 1000 });

const space = fc.string({ unit: fc.constantFrom(' ', '\n', '\r', '\t'), maxLength: 3 });
const tricky = fc.string({ unit: fc.constantFrom('"', '\\', '{', '}', '[', ']', ',', ':', 'payload', 'é', '🦊') });
const value = fc.oneof(fc.jsonValue(), tricky, fc.dictionary(tricky, fc.array(tricky)));
const source = fc.oneof(
  fc.tuple(value, fc.nat(3)).map(([json, indent]) => JSON.stringify(json, null, indent)),
  fc.constantFrom('1.50', '9007199254740993', '-0e+10', '{"payload":1,"payload":2}'),
);

test('the payload is cut out of any envelope exactly', () => {
  const key = fc.constantFrom('"payload"', '"p\\u0061yload"');
  check(source, source, source, key, space, (before, payload, after, key, _) => {
    const text = `${_}{${_}"payload":0,"a"${_}:${before},${_}${key}${_}:${_}${payload}${_},"z":${after}${_}}${_}`;
    expect(parseKeepingSource(text, 'payload')).toEqual({ a: JSON.parse(before), payload, z: JSON.parse(after) });
  });
});

test('a damaged envelope is accepted only if it is still JSON', () => {
  const passes = (read) => {
    try {
      return read() !== undefined;
    } catch {
      return false;
    }
  };
  check(source, fc.nat(), fc.nat(3), tricky, (payload, place, cut, added) => {
    const whole = `{"a":1,"payload":${payload},"z":[]}`;
    const at = place % whole.length;
    const text = (whole.slice(0, at) + added + whole.slice(at + cut)).toWellFormed();
    const ours = passes(() => readPayload(parseKeepingSource(text, 'payload').payload));
    expect(ours).toBe(passes(() => JSON.parse(text).payload));
  });
});

test('the elements of a batch are cut out exactly', () => {
  check(fc.array(source), space, (elements, _) => {
    expect(elementTexts(`[${_}${elements.join(`${_},${_}`)}${_}]`, 100)).toEqual(elements);
  });
  for (const bad of ['[1 2]', '[1', '[1}', '{"a":1}']) expect(() => elementTexts(bad, 100)).toThrow();
});

test('formatting changes only white space', () => {
  check(value, (json) => void expect(formatPayload(JSON.stringify(json))).toBe(JSON.stringify(json, null, 2)));
  expect(formatPayload('{"10":1.50,"2":9007199254740993}')).toBe('{\n  "10": 1.50,\n  "2": 9007199254740993\n}');
});

test('a wait is within a fifth of the schedule, unless Retry-After asks for longer', () => {
  const schedule = fc.array(fc.nat(1e8), { maxLength: 30 });
  const random = fc.double({ min: 0, max: 1, noNaN: true });
  check(schedule, fc.nat(31), fc.option(fc.nat(3.6e6)), random, (waits, step, retryAfter, random) => {
    const wait = retryWait(waits, step, retryAfter, random);
    if (step >= waits.length) return void expect(wait).toBeNull();
    expect(wait).toBeGreaterThanOrEqual(Math.max(waits[step] * 0.8 - 1, retryAfter ?? 0));
    expect(wait).toBeLessThanOrEqual(Math.max(waits[step] * 1.2 + 1, retryAfter ?? 0));
    expect(retryWait(waits, step, null, random)).toBeLessThanOrEqual(scheduleSpan(waits) + 1);
  });
});

test('a throttle gives a token when one is due, and none long before', () => {
  check(fc.integer({ min: 1, max: 65_535 }), (rate) => {
    expect(tokensAt(rate, -1e9)).toBeLessThanOrEqual(1 + rate / 10);
    expect([tokensAt(rate, 100), tokensAt(rate, 101)]).toEqual([1, 0]);
  });
});

test('a wildcard matches as the equivalent regular expression does', () => {
  const word = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 6 });
  check(word('a', 'b', '*'), word('a', 'b'), (pattern, name) => {
    expect(fitsPattern(pattern, name)).toBe(new RegExp(`^${pattern.replaceAll('*', '.*')}$`).test(name));
  });
});

test('ids sort in the order in which they were made, and hold their time', () => {
  const before = Date.now();
  const ids = Array.from({ length: 5000 }, () => newId('msg'));
  expect(ids.toSorted()).toEqual(ids);
  expect(ids[0]).toMatch(/^msg_[0-9A-Za-z]{27}$/);
  expect(idFloor('msg', before) < ids[0] && ids.at(-1) < idFloor('msg', Date.now() + 1)).toBe(true);
  check(fc.nat(), (step) => void expect(Number(timeOfId(idFloor('msg', step * 1999)))).toBe(step * 1999));
});

test('cursors give each row once, forwards and then backwards', async () => {
  const keys = fc.uniqueArray(fc.stringMatching(/^[\w.<>-]{1,8}$/), { minLength: 1, maxLength: 40 });
  const walks = fc.asyncProperty(
    keys,
    fc.integer({ min: 1, max: 9 }),
    fc.constantFrom('ascending', 'descending'),
    async (rows, limit, order) => {
      const read = async ({ cursor, descending, take }) =>
        (descending ? rows.toSorted().reverse() : rows.toSorted())
          .filter((key) => cursor === undefined || (descending ? key < cursor : key > cursor))
          .slice(0, take);
      const get = (iterator) => page({ limit, order, iterator }, (key) => key, read);
      let current = await get();
      const forwards = [...current.data];
      while (!current.done) forwards.push(...(current = await get(current.iterator)).data);
      const backwards = [...current.data];
      while (current.hasPrevious) backwards.unshift(...(current = await get(current.prevIterator)).data);
      expect(forwards).toEqual(order === 'ascending' ? rows.toSorted() : rows.toSorted().reverse());
      expect(backwards).toEqual(forwards);
    },
  );
  await fc.assert(walks, { seed: 7 });
});
