import type { Actor } from '@/lib/access/actor';
import { type Edit, isEditConflict, type Stamps } from '@/lib/operations/edit';
import { act } from './act';
import type { ActionResult, DraftNote } from './action-result';
import { text } from './form-data';

type Read<Fields> = (form: FormData) => Fields | Promise<Fields>;

/** Reads the form twice: as it was submitted, and as it was drawn. */
async function readEdit<Fields>(form: FormData, read: Read<Fields>): Promise<Edit<Fields>> {
  const to = await read(form);
  if (!form.has('draft')) return { from: {}, to };
  const { before, stamps, resolution }: DraftNote = JSON.parse(text(form, 'draft'));
  const drawn = new FormData();
  for (const [name, value] of form) if (!Object.hasOwn(before, name)) drawn.append(name, value);
  for (const [name, values] of Object.entries(before)) for (const value of values) drawn.append(name, value);
  return { from: await read(drawn), to, stamps, resolution };
}

/** `act` for a form with a `Draft`. The operation gets what was changed, and the form learns of a conflict. */
export async function actOnEdit<Fields>(
  form: FormData,
  read: Read<Fields>,
  operation: (actor: Actor, edit: Edit<Fields>) => Promise<unknown>,
  options?: { success?: string; redirect?: string },
): Promise<ActionResult<undefined>> {
  let conflict: Stamps | undefined;
  const result = await act(async (actor) => {
    try {
      await operation(actor, await readEdit(form, read));
    } catch (error) {
      if (isEditConflict(error)) conflict = error.stamps;
      throw error;
    }
  }, options);
  return result.ok ? result : { ...result, conflict };
}
