import type { Endpoint as EndpointRow } from '@/lib/db/client';
import { type Credentials, MASK, openCredentials } from '@/lib/engine/credentials';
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
    disabled: row.disabledReason !== null,
    weakSecret: isWeakSecret(signature.signatureScheme, current!.secret),
    /** Whether the secret could stay on a change to the `standard` scheme. */
    standardSecret: suits('standard', current!.secret),
    /** When each old secret that is still live ends, newest secret first. */
    oldSecretExpiries: old.map(({ expiresAt }) => new Date(expiresAt!)),
  };
}

export type Endpoint = ReturnType<typeof presentEndpoint>;
