import { createHmac } from 'node:crypto';
import { byPath } from '@/lib/audit/changes';
import type { Endpoint as EndpointRow } from '@/lib/db/client';
import { type Credentials, MASK, openCredentials } from '@/lib/engine/credentials';
import { deriveKey } from '@/lib/encryption';
import { once } from '@/lib/once';
import { isWeakSecret } from '@/lib/signing/secrets';
import { liveSecrets, type Signature, suits } from './secret-rules';

export function signatureOf({ signatureScheme, customSignature }: EndpointRow) {
  return { signatureScheme, customSignature } as unknown as Signature;
}

/** A user name without a password is a token, and so is masked itself. */
function maskedAuth({ username, password }: NonNullable<Credentials['basicAuth']>) {
  return password ? { username, password: MASK } : { username: MASK, password };
}

function maskedUrl(url: string, basicAuth: Credentials['basicAuth']) {
  if (!basicAuth) return url;
  const { username, password } = maskedAuth(basicAuth);
  return Object.assign(new URL(url), { username: encodeURIComponent(username), password }).href;
}

const stampKey = once('stampKey', () => deriveKey('stamps'));

/** Shows when a masked value has changed. The digests are keyed, so no guess can be tried against one. */
function secretStampsOf(id: string, { headers, basicAuth }: Omit<Credentials, 'secrets'>) {
  const masked =
    basicAuth && (basicAuth.password ? { password: basicAuth.password } : { username: basicAuth.username });
  const stamp = (entry: unknown) =>
    createHmac('sha256', stampKey())
      .update(JSON.stringify([id, entry]))
      .digest('base64url');
  return Object.fromEntries(
    [...byPath({ headers, basicAuth: masked })].map((entry) => [entry[0], stamp(entry).slice(0, 16)]),
  );
}

/** An endpoint as anyone who may read it sees it: nothing here is secret. */
export function presentEndpoint(row: EndpointRow) {
  const { sealedCredentials, deletedAt, warnedAt, caughtUpAt, catchUpDue, ...fields } = row;
  const { secrets, headers, basicAuth } = openCredentials(row);
  const signature = signatureOf(row);
  const [current, ...old] = liveSecrets(secrets);
  return {
    ...(fields as Omit<typeof fields, keyof Signature | 'metadata'>),
    ...signature,
    metadata: row.metadata as Record<string, string>,
    url: maskedUrl(row.url, basicAuth),
    /** Without Basic auth. */
    address: row.url,
    basicAuth: basicAuth && maskedAuth(basicAuth),
    headers: Object.fromEntries(Object.keys(headers).map((name) => [name, MASK])),
    secretStamps: secretStampsOf(row.id, { headers, basicAuth }),
    disabled: row.disabledReason !== null,
    weakSecret: isWeakSecret(signature.signatureScheme, current!.secret),
    /** Whether the secret could stay on a change to the `standard` scheme. */
    standardSecret: suits('standard', current!.secret),
    /** When each old secret that is still live ends, newest secret first. */
    oldSecretExpiries: old.map(({ expiresAt }) => new Date(expiresAt!)),
  };
}

export type Endpoint = ReturnType<typeof presentEndpoint>;

const SETTINGS = [
  'description',
  'uid',
  'metadata',
  'eventTypes',
  'channels',
  'payloadFilter',
  'headers',
  'signatureScheme',
  'customSignature',
  'contentType',
  'retrySchedule',
  'timeoutSeconds',
  'throttleRate',
  'ordered',
] as const;

/** What an edit can change, with secrets masked. */
export const settingsOf = (endpoint: Endpoint) => ({
  url: endpoint.address,
  basicAuth: endpoint.basicAuth ?? { username: '', password: '' },
  ...Object.fromEntries(SETTINGS.map((field) => [field, endpoint[field]])),
});
