import { hash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { byPath, changedPaths, type Settings } from '@/lib/audit/changes';
import { HookwellError, isHookwellError } from '@/lib/errors';

/** A digest of each stored setting, by path. A form keeps them from when it was drawn. */
export type Stamps = Record<string, string>;

/** The answer to a conflict. It holds only for the values that the person was told of. */
export interface Resolution {
  keep: 'mine' | 'theirs';
  stamps: Stamps;
}

/** What someone did in a form: its fields as they were drawn, and as they were submitted. */
export interface Edit<Fields> {
  from: Partial<Fields>;
  to: Fields;
  /** Without them, no conflict can be found. */
  stamps?: Stamps;
  resolution?: Resolution;
}

/** `secretStamps` stand in for the values that `settings` holds masked. */
export function stampsOf(settings: Settings, secretStamps: Stamps = {}): Stamps {
  const stamp = (value: unknown) => hash('sha256', JSON.stringify(value ?? null), 'base64url').slice(0, 16);
  return { ...Object.fromEntries([...byPath(settings)].map(([path, value]) => [path, stamp(value)])), ...secretStamps };
}

type EditConflict = HookwellError & { stamps: Stamps };

export const isEditConflict = (error: unknown): error is EditConflict => isHookwellError(error) && 'stamps' in error;

const MAX_QUOTED = 200;

/** Splits at the first dot only, since an entry's name may have dots of its own. */
const stepsOf = (path: string) => path.split(/\.(.*)/s, 2) as [field: string, entry?: string];

function whatHappened(value: unknown, secret: boolean) {
  if (value === undefined) return 'removed it';
  if (secret) return 'replaced it';
  const shown = [value ?? ''].flat().join(', ');
  if (!shown) return 'emptied it';
  const quotable = (typeof value !== 'object' || Array.isArray(value)) && shown.length <= MAX_QUOTED;
  return quotable ? `changed it to “${shown}”` : 'changed it';
}

/**
 * The input that makes an edit's changes and no others. It refuses if someone else has changed one of the same settings
 * to another value. Call it under the lock that the write takes, with what is stored at that moment.
 */
export function mergeEdit<Fields extends Settings>(edit: Edit<Fields>, stored: Settings, secretStamps: Stamps = {}) {
  const { stamps, resolution } = edit;
  const [mine, theirs, now] = [byPath(edit.to), byPath(stored), stampsOf(stored, secretStamps)];
  const changed = changedPaths(byPath(edit.from), mine);
  const conflicts = changed.filter(
    (path) => stamps && stamps[path] !== now[path] && !isDeepStrictEqual(mine.get(path), theirs.get(path)),
  );
  if (conflicts.some((path) => !resolution || resolution.stamps[path] !== now[path])) {
    const fields = conflicts.map((path) => ({
      path: stepsOf(path),
      message: `Someone else ${whatHappened(theirs.get(path), path in secretStamps)}.`,
    })) as { path: string[]; message: string }[];
    const error = new HookwellError('conflict', 'Someone else changed the same setting.', { fields });
    throw Object.assign(error, { stamps: now });
  }

  const input: Settings = {};
  for (const path of changed) {
    if (resolution?.keep === 'theirs' && conflicts.includes(path)) continue;
    const [field, entry] = stepsOf(path);
    const value = mine.get(path);
    if (entry === undefined) input[field] = value;
    else {
      const entries = { ...((input[field] ?? stored[field]) as Settings), [entry]: value };
      input[field] = Object.fromEntries(Object.entries(entries).filter(([, each]) => each !== undefined));
    }
  }
  return input as Partial<Fields>;
}
