import { bodyChanges } from './body-changes';
import { ago, type Diagnosis, invalid, type SignatureCheck, warning } from './diagnosis';
import { fingerprint, type FormerScheme, sameScheme, type SchemeChoice } from './history';
import { publicKey } from './keys';
import { resolveScheme, SCHEMES, type Scheme } from './schemes';

// The checker's reasons that lie in an endpoint's past: a change of scheme, or a secret that has ended.

type HeaderMap = Map<string, string>;

/** For this long after a change of scheme, the receiver is suspected of having missed it. */
const RECENT_MS = 30 * 24 * 3600_000;

const schemeOf = ({ scheme, custom }: SchemeChoice) => resolveScheme(scheme, custom);

/** Whether the request has a signature of this scheme. `standard` and `ed25519` share a header, but not its versions. */
export function carries(headers: HeaderMap, { header, key, value }: Scheme) {
  const found = headers.get(header.toLowerCase());
  return found !== undefined && (key === 'text' || found.includes(value.replace('{signature}', '')));
}

/** Those that had not yet ended when the request was signed, or all if that time is unknown. */
function inForce<Entry extends { endedAt: number }>(entries: Entry[] = [], headers: HeaderMap, check: SignatureCheck) {
  const signedAt = check.sent?.at ?? (Number(headers.get('webhook-timestamp')) * 1000 || 0);
  return entries.filter(({ endedAt }) => endedAt >= signedAt);
}

function theMove(former: FormerScheme, check: SignatureCheck) {
  const when = ago(former.endedAt, check.now);
  return former.scheme === check.scheme
    ? `This endpoint’s scheme was changed ${when}.`
    : `This endpoint left the ${schemeOf(former).label} scheme ${when}, and now uses ${schemeOf(check).label}.`;
}

/** For a request that fails the present scheme: whether another scheme signed it. */
export function otherScheme(headers: HeaderMap, check: SignatureCheck): Diagnosis | undefined {
  const own = schemeOf(check);
  const sent = check.sent?.headers ?? headers;
  // A former custom scheme may have had the same header, and signed other bytes.
  const differs = (entry: FormerScheme) =>
    !carries(sent, own) || (schemeOf(entry).header === own.header && !sameScheme(entry, check));
  const former = inForce(check.history?.schemes, headers, check).findLast(
    (entry) => carries(sent, schemeOf(entry)) && differs(entry),
  );
  const lacks = carries(sent, own) ? '' : `, so it has no ${own.label} signature in ${own.header}`;
  const resend = 'Resend the event to have it signed as it is now.';
  if (former) {
    return invalid('other_scheme', `${theMove(former, check)} The request is from before that${lacks}. ${resend}`);
  }
  if (carries(sent, own)) return undefined;
  if (check.sent) return invalid('other_scheme', `The request is from before a change of scheme${lacks}. ${resend}`);

  // Every scheme with a text key sends the `standard` signature too, so there it proves nothing.
  const others = Object.values(SCHEMES).filter((scheme) => scheme !== SCHEMES.standard || own.key !== 'text');
  const other = others.findLast((scheme) => carries(headers, scheme));
  if (!other) return undefined;
  return invalid(
    'other_scheme',
    `The request has a signature of the ${other.label} scheme in ${other.header}, but this endpoint uses ${own.label}. It is from before a change of scheme, or for another endpoint.`,
  );
}

/** The 64 bytes of an Ed25519 signature, in base64. */
const ED25519_SIGNATURE = /[\w+/]{86}==/;

/** For a genuine request: whether the receiver expects an HMAC where there is an Ed25519 signature, or the reverse. */
export function receiverOnOtherScheme(check: SignatureCheck): Diagnosis | undefined {
  const [secret, computed] = [check.receiverSecret?.trim() ?? '', check.computedSignature?.trim() ?? ''];
  const former = check.history?.schemes[0];
  const move = former ? theMove(former, check) : `This endpoint uses the ${schemeOf(check).label} scheme.`;
  if (check.scheme !== 'ed25519') {
    if (!publicKey(secret)) return undefined;
    return invalid(
      'receiver_scheme',
      `The request is genuine, but the receiver still verifies Ed25519 with a public key. ${move} The receiver must verify the HMAC in ${schemeOf(check).header} with the shared secret.`,
    );
  }
  const holdsSharedSecret = secret.startsWith('whsec_') || (endedSecret(secret, check) && !publicKey(secret));
  const computesHmac = computed && !ED25519_SIGNATURE.test(computed);
  if (!holdsSharedSecret && !computesHmac) return undefined;
  return invalid(
    'receiver_scheme',
    `The request is genuine, but the receiver still verifies an HMAC with a shared secret. ${move} The receiver must verify the v1a signature with the public key, which starts with whpk_.`,
  );
}

/** For a genuine request: a recent change of scheme that the receiver may have missed. */
export function missedMove(headers: HeaderMap, check: SignatureCheck): Diagnosis | undefined {
  const own = schemeOf(check);
  const stillSent = (entry: FormerScheme) =>
    entry.scheme === 'custom' ? sameScheme(entry, check) : carries(headers, schemeOf(entry));
  const former = check.history?.schemes.find((entry) => entry.endedAt > check.now - RECENT_MS && !stillSent(entry));
  // By now these have been found right. A shared secret proves nothing, since it may outlast a change of scheme.
  const knowsScheme = (own.key === 'ed25519' ? check.receiverSecret : check.computedSignature)?.trim();
  if (!former || knowsScheme) return undefined;
  const needs =
    own.key === 'ed25519'
      ? 'A receiver that still verifies an HMAC with a shared secret refuses it: it must verify the v1a signature with the public key.'
      : `A receiver that still verifies the former scheme refuses it: it must verify the ${own.label} signature in ${own.header}.`;
  return warning('receiver_scheme', `The signature is right. ${theMove(former, check)} ${needs}`);
}

export const endedSecret = (secret: string, { history }: SignatureCheck) =>
  history?.secrets.find(({ fingerprints }) => fingerprints.includes(fingerprint(secret)));

/** For a request that no stored secret signed: whether one that has been erased since did. */
export function endedSigner(headers: HeaderMap, check: SignatureCheck): Diagnosis | undefined {
  const { sent, sentBody, body, receiverSecret = '' } = check;
  const tried = endedSecret(receiverSecret, check);
  const ended = inForce(check.history?.secrets, headers, check).findLast((entry) => entry !== tried);
  if (!ended) return undefined;
  const when = ago(ended.endedAt, check.now);
  if (!sent) {
    return invalid(
      'lapsed_secret',
      `None of this endpoint’s present secrets signed the request, but one that ended ${when} may have. That one is erased: to check, enter it as the receiver’s secret.`,
    );
  }
  if (sentBody !== undefined && sentBody !== body) {
    const { reason, message } = bodyChanges(body, sentBody).find(({ originals }) => originals.includes(sentBody))!;
    return invalid(reason, message);
  }
  return invalid(
    'lapsed_secret',
    `The request is in this endpoint’s log, but the secret that signed it ended ${when}. Resend the event to have it signed with the current one.`,
  );
}
