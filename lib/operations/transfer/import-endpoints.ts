import { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import { db, type Endpoint } from '@/lib/db/client';
import { MASK, openCredentials } from '@/lib/engine/credentials';
import { type FieldError, invalid, invalidFields, isHookwellError, parse } from '@/lib/errors';
import { secretProblem } from '@/lib/signing/secrets';
import { saveSecrets } from '../endpoints/change';
import { createEndpoint, createEndpointInput } from '../endpoints/create-endpoint';
import { suppliedSecret } from '../endpoints/fields';
import { liveSecrets, MAX_OLD_SECRETS } from '../endpoints/secret-rules';
import { updateEndpoint } from '../endpoints/update-endpoint';
import { time } from '../fields';
import { keptId, withoutIdleNulls } from './records';

const endpointRecord = createEndpointInput.extend({
  id: keptId('ep'),
  /** Secrets in their grace period. */
  oldSecrets: z
    .array(z.strictObject({ secret: suppliedSecret, expiresAt: time }))
    .max(MAX_OLD_SECRETS, `Use at most ${MAX_OLD_SECRETS}.`)
    .optional(),
});

type EndpointRecord = z.output<typeof endpointRecord>;

/** By id, or else by uid, or else by URL. `taken` holds those that the line names elsewhere or has used already. */
async function findExisting(subscriberId: string, { id, uid, url }: EndpointRecord, taken: Set<unknown>) {
  if (id) {
    const found = await db().endpoint.findUnique({ where: { id } });
    if (!found || (found.subscriberId === subscriberId && !found.deletedAt)) return found;
    throw invalid('id', "This is the id of a deleted endpoint, or of another subscriber's. Remove it.");
  }
  const own = await db().endpoint.findMany({ where: { subscriberId, deletedAt: null }, orderBy: { id: 'asc' } });
  const free = own.filter((row) => row.url === url.url && !taken.has(row.id) && !(row.uid && taken.has(row.uid)));
  // An endpoint that was imported without a uid is still found after the file gives it one.
  return uid ? (own.find((row) => row.uid === uid) ?? free.find((row) => !row.uid)) : free[0];
}

/** The file's secret signs from now on. A change through the API would instead start a grace period for the stored one. */
async function settleSecrets(id: string, { oldSecrets }: EndpointRecord, before?: Endpoint | null) {
  const endpoint = await db().endpoint.findUniqueOrThrow({ where: { id } });
  const current = openCredentials(endpoint).secrets[0]!;
  const replaced = before && openCredentials(before).secrets[0]!.secret !== current.secret;
  if (oldSecrets ? oldSecrets.some(({ secret }) => secret === MASK) : !replaced) return;
  const old = (oldSecrets ?? []).map(({ secret, expiresAt }, index) => {
    // After a change of scheme, an old secret may be any text.
    const problem = secretProblem(endpoint.signatureScheme === 'ed25519' ? 'ed25519' : 'simple', secret);
    if (problem) throw invalid(`oldSecrets.${index}.secret`, problem);
    return { secret, expiresAt: expiresAt.getTime() };
  });
  await saveSecrets(endpoint, [current, ...liveSecrets(old)]);
}

/** Gives the endpoint's id, and whether it got a generated secret. */
async function importEndpoint(actor: Actor, subscriber: string, given: Record<string, unknown>, taken: Set<unknown>) {
  const present = withoutIdleNulls(given, endpointRecord) as z.input<typeof endpointRecord>;
  const record = parse(endpointRecord, present);
  const { id, oldSecrets, ...fields } = present;
  const existing = await findExisting(subscriber, record, taken);
  if (record.secret === MASK) {
    if (!existing) throw invalid('secret', 'The private key is masked. Export again with --with-credentials.');
    delete fields.secret;
  }
  const saved = existing
    ? await updateEndpoint(actor, { subscriber, endpoint: existing.id }, fields)
    : await createEndpoint(actor, subscriber, fields, record.id ?? undefined);
  await settleSecrets(saved.id, record, existing);
  return { id: saved.id, generated: !existing && !record.secret };
}

/** Tries every endpoint, so that one refusal lists all that is wrong with the line. Deletes none. */
export async function importEndpoints(actor: Actor, subscriberId: string, records: Record<string, unknown>[]) {
  const taken = new Set<unknown>(records.flatMap(({ id, uid }) => [id, uid]));
  const saved = new Set<string>();
  const problems: FieldError[] = [];
  let generatedSecrets = 0;
  for (const [index, record] of records.entries()) {
    try {
      const { id, generated } = await importEndpoint(actor, subscriberId, record, taken);
      if (saved.has(id)) throw invalid(record.id ? 'id' : 'uid', 'An earlier endpoint on this line has it too.');
      saved.add(id);
      taken.add(id);
      generatedSecrets += Number(generated);
    } catch (error) {
      if (!isHookwellError(error)) throw error;
      const fields = error.details.fields ?? [{ path: [], message: error.message }];
      problems.push(...fields.map(({ path, message }) => ({ path: ['endpoints', index, ...path], message })));
    }
  }
  if (problems.length) throw invalidFields(problems);
  return { endpoints: records.length, generatedSecrets };
}
