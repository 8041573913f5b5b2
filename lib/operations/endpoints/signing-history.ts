import { db, type Endpoint as EndpointRow } from '@/lib/db/client';
import { seal, unseal } from '@/lib/encryption';
import { openCredentials } from '@/lib/engine/credentials';
import { log } from '@/lib/log';
import { historyAfter, NO_HISTORY, type SigningHistory } from '@/lib/signing/history';
import { signatureOf } from './present';

export async function readSigningHistory(endpointId: string): Promise<SigningHistory> {
  const row = await db().signingHistory.findUnique({ where: { endpointId } });
  try {
    return row ? JSON.parse(unseal(row.sealedHistory)) : NO_HISTORY;
  } catch (err) {
    // It only explains, so its loss must not stop a rotation.
    log().warn({ err, endpointId }, "An endpoint's signing history could not be opened");
    return NO_HISTORY;
  }
}

export function signingOf(endpoint: EndpointRow) {
  const { signatureScheme, customSignature } = signatureOf(endpoint);
  return { scheme: signatureScheme, custom: customSignature, secrets: openCredentials(endpoint).secrets };
}

/** The audit log's name for a change of secrets. A move to another scheme may only end a grace period. */
export const secretAction = (before: EndpointRow, after: EndpointRow) =>
  signingOf(before).secrets[0]!.secret === signingOf(after).secrets[0]!.secret ? 'secret.revoked' : 'secret.rotated';

/** Notes the scheme and the secrets that a change has ended. Call it under the subscriber's lock. */
export async function recordSigningChange(before: EndpointRow, after: EndpointRow) {
  const endpointId = before.id;
  const history = historyAfter(await readSigningHistory(endpointId), signingOf(before), signingOf(after), Date.now());
  if (!history) return;
  const update = { sealedHistory: seal(JSON.stringify(history)) };
  await db().signingHistory.upsert({ where: { endpointId }, create: { endpointId, ...update }, update });
}
