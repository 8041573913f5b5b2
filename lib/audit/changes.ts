import { isDeepStrictEqual } from 'node:util';
import type { Prisma } from '@/lib/db/client';

/** A thing's settings, under the names that its operations take. */
export type Settings = Record<string, unknown>;

/** The fields whose entries are changed one by one. */
const MAPS = ['basicAuth', 'headers', 'metadata', 'schemas'];

/** Settings by path, such as `description` or `headers.x-api-key`. */
export function byPath(settings: Settings) {
  const paths = new Map<string, unknown>();
  for (const [field, value] of Object.entries(settings)) {
    if (!MAPS.includes(field)) paths.set(field, value);
    else for (const [name, entry] of Object.entries(value ?? {})) paths.set(`${field}.${name}`, entry);
  }
  return paths;
}

/** The paths whose values differ. */
export function changedPaths(before: Map<string, unknown>, after: Map<string, unknown>) {
  const paths = new Set([...after.keys(), ...before.keys()]);
  return [...paths].filter((path) => !isDeepStrictEqual(before.get(path), after.get(path)));
}

const MAX_LENGTH = 200;
const LEAD_IN = 40;

const textOf = (value: unknown) => (typeof value === 'string' ? value : JSON.stringify(value));

/** Long values are cut around their first difference, since their beginnings may well be the same. */
function bounded(from: unknown = null, to: unknown = null) {
  const [old, now] = [textOf(from), textOf(to)];
  let same = 0;
  while (same < old.length && old[same] === now[same]) same++;
  const start = Math.max(0, same - LEAD_IN);
  const end = start + MAX_LENGTH;
  const cut = (value: unknown, text: string) =>
    text.length <= MAX_LENGTH
      ? value
      : `${start ? '…' : ''}${text.slice(start, end).toWellFormed()}${text.length > end ? '…' : ''}`;
  return { from: cut(from, old), to: cut(to, now) };
}

/** An edit's `detail.changes`: `{from, to}` by path, or `{secret: true}`. Undefined if nothing changed. */
export function changesBetween(before: Settings, after: Settings, isSecret = (_path: string) => false) {
  const [old, now] = [byPath(before), byPath(after)];
  const changes = changedPaths(old, now).map((path) => [
    path,
    isSecret(path) ? { secret: true } : bounded(old.get(path), now.get(path)),
  ]);
  return changes.length > 0 ? (Object.fromEntries(changes) as Prisma.InputJsonObject) : undefined;
}
