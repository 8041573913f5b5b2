import { spend, type Work } from './slices';

export type JsonObject = Record<string, unknown>;

/** An object or an array. */
export const isContainer = (value: unknown): value is object => typeof value === 'object' && value !== null;

export const isObject = (value: unknown): value is JsonObject => isContainer(value) && !Array.isArray(value);

/**
 * A text that equal JSON values share, whatever the order of their keys, so that a set can compare them.
 * It is empty if it would be longer than `limit`.
 */
export function* equalityKey(value: unknown, limit = Infinity): Work<string> {
  let key = '';
  const left = [value];
  while (left.length > 0) {
    const before = key.length + left.length;
    const next = left.pop();
    if (Array.isArray(next)) {
      if (next.length > limit) return '';
      key += `[${next.length},`;
      for (const item of next) left.push(item);
    } else if (isObject(next)) {
      const names = Object.keys(next);
      if (spend(names.length)) yield;
      if (names.length > limit) return '';
      key += `{${names.length},`;
      for (const name of names.sort()) left.push(next[name], name);
    } else {
      key += typeof next === 'string' ? `"${next.length},${next}` : `${next},`;
    }
    if (spend(3 + ((key.length + left.length - before) >> 4))) yield;
    if (key.length > limit) return '';
  }
  return key;
}

/** JSON values, arranged for look-up: the containers by their `equalityKey`. */
export interface ValueSet {
  scalars: Set<unknown>;
  containers: Set<string>;
  longestKey: number;
}

export function* valueSet(values: unknown[]): Work<ValueSet> {
  const set: ValueSet = { scalars: new Set(), containers: new Set(), longestKey: 0 };
  for (const value of values) {
    if (isContainer(value)) {
      const key = yield* equalityKey(value);
      set.containers.add(key);
      set.longestKey = Math.max(set.longestKey, key.length);
    } else set.scalars.add(value);
    if (spend(1)) yield;
  }
  return set;
}
