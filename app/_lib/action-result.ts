import type { Resolution, Stamps } from '@/lib/operations/edit';

export type ActionResult<Data = unknown> =
  | { ok: true; data: Data; message?: string; redirect?: string }
  | { ok: false; error: string; fields: Record<string, string>; conflict?: Stamps };

/** What a `Draft` adds to its form, as JSON in the field `draft`. */
export interface DraftNote {
  /** The first values of the controls that have changed, by name. */
  before: Record<string, string[]>;
  stamps?: Stamps;
  resolution?: Resolution;
}
