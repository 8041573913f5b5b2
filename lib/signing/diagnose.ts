import { bodyChanges } from './body-changes';
import { carries, endedSecret, endedSigner, missedMove, otherScheme, receiverOnOtherScheme } from './diagnose-history';
import { ago, type Diagnosis, invalid, type SignatureCheck, warning } from './diagnosis';
import { fingerprint } from './history';
import { companionKey, hmacKey, privateKey, publicKey, withoutPrefix } from './keys';
import { signatureMatches, signedMessages, verifyingKeys, type VerifyingKey } from './match';
import { parsePastedHeaders } from './pasted-headers';
import { headerMap, readHeaders, signaturePattern, type SignedHeaders } from './read-headers';
import { resolveScheme, SCHEMES, usesUrl, type Scheme } from './schemes';
import { revealedKey, standardSecret } from './secrets';
import { visibleUrl, withBodyHash } from './twilio';
import { WebhookVerificationError } from './verification-error';
import { DEFAULT_TOLERANCE_SECONDS } from './verify';

export const MAX_PASTED_HEADERS_LENGTH = 32 * 1024;
/** The largest payload triples in size when it is form-encoded. */
export const MAX_PASTED_BODY_LENGTH = 4 * 1024 * 1024;

const KEY_RULE = {
  base64: 'The key is the base64-decoded part of the secret after whsec_.',
  text: 'The key is the whole secret as text, with any whsec_ prefix, and is not decoded.',
  ed25519: 'The public key is the base64-decoded part after whpk_.',
  companion:
    'The key of webhook-signature is the secret as text or, if it starts with whsec_, the base64-decoded rest.',
};

const keyRule = ({ key }: Scheme, check: SignatureCheck) =>
  KEY_RULE[key === SCHEMES[check.scheme].key ? key : 'companion'];

/** The keys that people make from a secret by mistake. */
function misreadKeys(scheme: Scheme, secret: string): [mistake: string, key: Buffer][] {
  const bare = withoutPrefix(secret);
  const readings: [string, Buffer][] = [
    ['the secret as text', Buffer.from(secret)],
    ['the secret as text, without its whsec_ prefix', Buffer.from(bare)],
    ['the secret decoded from base64', Buffer.from(bare, 'base64')],
    ['the secret decoded from base64 with its whsec_ prefix left on', Buffer.from(secret, 'base64')],
    ['the secret decoded from hex', Buffer.from(bare, 'hex')],
    ['the secret followed by a newline', Buffer.from(`${secret}\n`)],
    ['the secret with quotation marks around it', Buffer.from(`"${secret}"`)],
  ];
  // A short piece of a secret could be found by trying keys here, so only readings of all of it count.
  const right = hmacKey(scheme, secret);
  return readings.filter(([, key]) => key.length >= Math.floor(bare.length / 2) && !key.equals(right));
}

/** The stored secrets and, if the receiver holds one that has ended, that one too. */
function knownSecrets(scheme: Scheme, check: SignatureCheck) {
  const { secrets, now, scheme: name } = check;
  const known = (text: string, expiresAt: number | null) => {
    const signingKey = SCHEMES[name].key === scheme.key ? hmacKey(scheme, text) : companionKey(text);
    const key: VerifyingKey = name === 'ed25519' ? verifyingKeys(scheme, text)[0]! : signingKey;
    // The Standard Webhooks libraries also take a secret without its prefix or padding, or the text of an earlier scheme.
    const is = (supplied: string) =>
      supplied === text ||
      (scheme.key === 'base64' && standardSecret(hmacKey(scheme, supplied)) === standardSecret(signingKey));
    return { text, is, key, old: expiresAt !== null, lapsed: expiresAt !== null && expiresAt <= now };
  };
  const stored = secrets
    .filter(({ secret }) => Boolean(privateKey(secret.trim())) === (name === 'ed25519'))
    .map(({ secret, expiresAt }) => known(revealedKey(name, secret), expiresAt));

  const supplied = check.receiverSecret?.trim() ?? '';
  const ended = endedSecret(supplied, check);
  // A secret may have been imported again since it ended.
  const isStored = stored.some(({ text }) => fingerprint(text) === fingerprint(supplied));
  const usable = name !== 'ed25519' || publicKey(supplied);
  return ended && usable && !isStored ? [...stored, known(supplied, ended.endedAt)] : stored;
}

type KnownSecret = ReturnType<typeof knownSecrets>[number];

/** Finds the secret that made one of the signatures, or else the accident that explains why none did. */
function findSigner(scheme: Scheme, signed: SignedHeaders, check: SignatureCheck, secrets: KnownSecret[]) {
  const matcher = (text: string) => {
    const body = Buffer.from(text);
    // Twilio's URL depends on the body, and a form has no hash in it.
    const urls = check.scheme === 'twilio' ? [withBodyHash(check.url, body), signed.fields.url] : [signed.fields.url];
    const messages = urls.flatMap((url) =>
      signedMessages(scheme, { ...signed, fields: { ...signed.fields, url } }, body),
    );
    return (key: VerifyingKey) => signatureMatches(scheme, key, messages, signed.signatures);
  };

  const matches = matcher(check.body);
  const signers = secrets.filter(({ key }) => matches(key));
  if (signers.length > 0) return signers;

  for (const { text } of scheme.key === 'ed25519' ? [] : secrets) {
    const [mistake] = misreadKeys(scheme, text).find(([, key]) => matches(key)) ?? [];
    if (mistake)
      return invalid('wrongly_decoded_secret', `The signature was made with ${mistake}. ${keyRule(scheme, check)}`);
  }

  const tried = new Set([check.body]);
  for (const { reason, message, originals } of bodyChanges(check.body, check.sentBody)) {
    for (const original of originals) {
      if (tried.has(original)) continue;
      tried.add(original);
      const matchesOriginal = matcher(original);
      if (secrets.some(({ key }) => matchesOriginal(key))) return invalid(reason, message);
    }
  }
  return invalid(
    'mismatch',
    'The signature matches none of this endpoint’s secrets. The body or a signed header was changed, ' +
      `${usesUrl(scheme) ? 'the URL has changed since, ' : ''}or the request was sent to another endpoint.`,
  );
}

function receiverSecretProblem(supplied: string, secrets: KnownSecret[], signers: KnownSecret[]) {
  const known = secrets.find(({ is }) => is(supplied));
  if (known && signers.includes(known)) return undefined;
  if (known?.old)
    return invalid(
      'old_secret',
      'The receiver has an old secret, which did not sign this request. Give it the current one.',
    );
  if (known)
    return invalid(
      'old_secret',
      'The receiver has only the new secret, but the old one signed this request. Accept both until the switch.',
    );
  if (secrets.some(({ text }) => supplied.includes(withoutPrefix(text)))) {
    return invalid(
      'wrong_secret',
      'The receiver’s secret has lost its prefix or gained characters, such as quotes. Copy it again.',
    );
  }
  return invalid(
    'wrong_secret',
    'The request is genuine, but the receiver’s secret is not this endpoint’s. Each endpoint has its own.',
  );
}

/** The request is genuine, so this looks for the mistake behind the signature that the receiver computed. */
function computedProblem(scheme: Scheme, signed: SignedHeaders, check: SignatureCheck, secrets: KnownSecret[]) {
  const [found] = new RegExp(`${signaturePattern(scheme)}$`).exec(check.computedSignature!.trim()) ?? [];
  if (!found)
    return invalid(
      'mismatch',
      `The request is genuine, but the computed signature is not an HMAC-${scheme.algorithm.toUpperCase()} in ${scheme.encoding}.`,
    );
  const computed = scheme.encoding === 'hex' ? found.toLowerCase() : found;
  if (signed.signatures.includes(computed)) return undefined;
  const result = findSigner(scheme, { ...signed, signatures: [computed] }, check, secrets);
  if (Array.isArray(result)) return receiverSecretProblem(result[0]!.text, secrets, []);
  if (result.reason === 'wrongly_decoded_secret')
    return { ...result, message: result.message.replace('The', 'The receiver’s') };
  if (result.reason === 'reserialized') return result;
  return invalid(
    'mismatch',
    `The request is genuine, but the receiver signs other bytes or uses another key. It should sign ${scheme.signed}. ${keyRule(scheme, check)}`,
  );
}

function isStale(signedAt: number, now: number) {
  return Math.abs(Math.floor(now / 1000) - Math.floor(signedAt / 1000)) > DEFAULT_TOLERANCE_SECONDS;
}

/** The request is genuine, so this looks for a mistake in what the person says of the receiver. */
function receiverProblem(
  scheme: Scheme,
  signed: SignedHeaders,
  check: SignatureCheck,
  secrets: KnownSecret[],
  signers: KnownSecret[],
) {
  const supplied = check.receiverSecret?.trim();
  return (
    receiverOnOtherScheme(check) ||
    (supplied && receiverSecretProblem(supplied, secrets, signers)) ||
    (check.computedSignature?.trim() && scheme.key !== 'ed25519' && computedProblem(scheme, signed, check, secrets))
  );
}

/** The request has the `standard` signature that goes along with the endpoint's own, but not that one. */
function ownHeaderMissing(own: Scheme, { sent }: SignatureCheck) {
  const why = sent
    ? 'It was sent, so it was lost on the way or not pasted'
    : 'Either it was not pasted, or the request is from before a change of scheme';
  return warning(
    'missing_header',
    `The signature in webhook-signature is right, but ${own.header} is missing, and a receiver that verifies the ${own.label} scheme needs it. ${why}.`,
  );
}

function diagnoseScheme(scheme: Scheme, headers: Map<string, string>, check: SignatureCheck): Diagnosis {
  const signed = readHeaders(scheme, headers, visibleUrl(check.url));
  const secrets = knownSecrets(scheme, check);
  const signers = findSigner(scheme, signed, check, secrets);
  if (!Array.isArray(signers)) {
    return (signers.reason === 'mismatch' && (otherScheme(headers, check) ?? endedSigner(headers, check))) || signers;
  }

  const problem = receiverProblem(scheme, signed, check, secrets, signers);
  if (problem) return problem;

  if (signers.every(({ lapsed }) => lapsed)) {
    return invalid(
      'lapsed_secret',
      'An old secret, which has since ended, signed this request. Resend the event to have it signed with the current one.',
    );
  }
  const own = resolveScheme(check.scheme, check.custom);
  if (!carries(headers, own)) return ownHeaderMissing(own, check);
  const missed = missedMove(headers, check);
  if (missed) return missed;
  if (signers.every(({ old }) => old)) {
    return warning(
      'old_secret',
      'The signature is right, but it was made with the old secret. The receiver must accept both until the rotation ends.',
    );
  }
  if (signed.signedAt !== undefined && isStale(signed.signedAt, check.now)) {
    return warning(
      'stale_timestamp',
      `The signature is right, but it is dated ${ago(signed.signedAt, check.now)}, and verifiers allow five minutes. If it was refused on arrival, check the receiver’s clock.`,
    );
  }
  const message = `The signature is right. If the receiver refuses it, check that it verifies the raw body. ${keyRule(scheme, check)}`;
  return { verdict: 'valid', reason: 'valid', message };
}

/** Says whether a pasted request verifies and, if it does not, the likely reason. */
export function diagnose(check: SignatureCheck): Diagnosis {
  if (check.headers.length > MAX_PASTED_HEADERS_LENGTH) return invalid('too_large', 'Paste at most 32 KiB of headers.');
  if (check.body.length > MAX_PASTED_BODY_LENGTH) return invalid('too_large', 'Paste a body of at most 4 MiB.');
  const headers = headerMap(parsePastedHeaders(check.headers));
  const own = resolveScheme(check.scheme, check.custom);
  const other = !carries(headers, own) && otherScheme(headers, check);
  if (other) return other;

  // A receiver may check only the `standard` signature that goes along with the endpoint's own.
  const companion = own.key === 'text' && !carries(headers, own) && headers.has(SCHEMES.standard.header);
  try {
    return diagnoseScheme(companion ? SCHEMES.standard : own, headers, check);
  } catch (error) {
    if (!(error instanceof WebhookVerificationError)) throw error;
    const unreadable =
      error.code === 'missing_header'
        ? invalid('missing_header', `${error.message} Paste all headers, each on a line as Name: value.`)
        : invalid('malformed_header', error.message);
    return otherScheme(headers, check) ?? unreadable;
  }
}
