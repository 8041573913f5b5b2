import type { EventType } from '@/lib/db/client';
import { invalid, invalidFields } from '@/lib/errors';
import { exampleChecker, examplesIn } from '../endpoints/examples';
import type { EventTypeFields } from './fields';
import { schemaTextsOf, versionsOf } from './schema-texts';

/**
 * Refuses a schema that does not compile, and an example that breaks its schema. It judges only what `fields` change
 * in `stored`. Call it outside the transaction: a large schema is compiled in slices, which takes time.
 */
export async function checkSchemas(fields: EventTypeFields, stored: EventType | null) {
  const before = stored ? schemaTextsOf(stored) : {};
  const schemas = fields.schemas === undefined ? before : (fields.schemas ?? {});
  const example = fields.example === undefined ? stored?.example : fields.example;
  const newest = versionsOf(schemas).at(-1);
  const newPair = example !== stored?.example || schemas[newest ?? ''] !== before[versionsOf(before).at(-1) ?? ''];

  for (const [version, schema] of Object.entries(schemas)) {
    const changed = schema !== before[version];
    const ownExample = version === newest && newPair && example;
    if (!changed && !ownExample) continue;
    const refusal = (message: string) => invalidFields([{ path: ['schemas', version], message }]);
    const misfitOf = await exampleChecker(schema).catch(({ message }: Error) => Promise.reject(refusal(message)));
    for (const [index, inSchema] of (changed ? examplesIn(schema) : []).entries()) {
      const misfit = await misfitOf(inSchema);
      if (misfit) throw refusal(`Example ${index + 1} in this schema breaks it. ${misfit}`);
    }
    const misfit = ownExample && (await misfitOf(ownExample));
    if (misfit) throw invalid('example', `The example breaks version ${version} of the schema. ${misfit}`);
  }
}
