import { db, defined, Prisma } from '@/lib/db/client';
import { type Credentials, MASK, sealCredentials } from '@/lib/engine/credentials';
import { conflict, invalid } from '@/lib/errors';
import type { EndpointFields } from './fields';
import { checkHeaders, unmaskHeaders } from './header-rules';
import { liveSecrets, secretsFor, type Signature } from './secret-rules';

/** What a change starts from. */
interface Before extends Signature, Credentials {
  id: string;
  subscriberId: string;
  url: string;
}

function signatureAfter(before: Signature, fields: EndpointFields): Signature {
  const signatureScheme = fields.signatureScheme ?? before.signatureScheme;
  if (signatureScheme !== 'custom') {
    if (fields.customSignature) throw invalid('customSignature', 'This needs signatureScheme to be custom.');
    return { signatureScheme, customSignature: null };
  }
  const customSignature = fields.customSignature === undefined ? before.customSignature : fields.customSignature;
  if (!customSignature) throw invalid('customSignature', 'The custom scheme needs a description of its signature.');
  return { signatureScheme, customSignature };
}

function basicAuthAfter(before: Before, { url, basicAuth }: EndpointFields, moved: boolean) {
  const inUrl = url?.credentials;
  if (inUrl && basicAuth && !Object.values(basicAuth).includes(MASK)) {
    throw invalid('basicAuth', 'The URL holds credentials too. Keep only one of the two.');
  }
  if (!url && basicAuth === undefined) return before.basicAuth;
  const given = inUrl ?? basicAuth;
  if (!given) return null;
  const unmask = (part: keyof typeof given) => {
    if (given[part] !== MASK) return given[part];
    // Beside a password a user name is shown, so a masked one must not gain a password.
    const staysMasked = part === 'password' || !given.password;
    if (before.basicAuth && !moved && staysMasked) return before.basicAuth[part];
    const what = `Basic auth ${part === 'password' ? part : 'user name'}`;
    const message = moved
      ? `The URL moves to another origin, so enter the ${what} again or remove it.`
      : `Enter the real ${what}. No stored one can be used here.`;
    throw invalid(inUrl ? 'url' : `basicAuth.${part}`, message);
  };
  return { username: unmask('username'), password: unmask('password') };
}

function headersAfter(before: Before, { headers }: EndpointFields, moved: boolean) {
  const kept = Object.keys(before.headers).filter((name) => headers === undefined || headers?.[name] === MASK);
  if (moved && kept.length > 0) {
    const message = `The URL moves to another origin, so enter these headers again or remove them: ${kept.join(', ')}.`;
    throw invalid('headers', message);
  }
  return headers === undefined ? before.headers : unmaskHeaders(headers ?? {}, before.headers);
}

/** Checks the rules that span fields, and gives the columns to write. Call it under the subscriber's lock. */
export async function columnsAfter(before: Before, fields: EndpointFields) {
  const { url, secret, headers, basicAuth, disabled, signatureScheme, customSignature, ...plain } = fields;
  const { id, subscriberId } = before;
  if (plain.uid && (await db().endpoint.count({ where: { subscriberId, uid: plain.uid, id: { not: id } } }))) {
    throw conflict('uid', 'Another endpoint already has this uid.');
  }
  const signature = signatureAfter(before, fields);
  // Stored credentials never follow an endpoint to another origin: whoever may edit the URL could then read them.
  const moved = url !== undefined && new URL(url.url).origin !== new URL(before.url).origin;
  const auth = { basicAuth: basicAuthAfter(before, fields, moved), headers: headersAfter(before, fields, moved) };
  checkHeaders(auth, signature);
  const secrets = secretsFor(before.secrets, before.signatureScheme, signature.signatureScheme, secret);
  return {
    secretChanged: secrets !== before.secrets,
    columns: {
      ...defined(plain),
      url: url?.url ?? before.url,
      signatureScheme: signature.signatureScheme,
      customSignature: signature.customSignature ? { ...signature.customSignature } : Prisma.DbNull,
      sealedCredentials: sealCredentials({ ...auth, secrets: liveSecrets(secrets) }),
    },
  };
}
