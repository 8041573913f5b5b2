import { resolveScheme, SCHEMES, type CustomSignature, type SignatureScheme } from '@/lib/signing/schemes';

/** What a receiver must do once its endpoint has been changed to this scheme. */
export function schemeChangeAdvice(name: SignatureScheme, custom?: CustomSignature | null): string {
  const { header, signed, algorithm, encoding } = resolveScheme(
    name,
    name === 'custom' ? (custom ?? SCHEMES.custom) : null,
  );
  if (name === 'ed25519') {
    return `The receiver must verify the Ed25519 signature in ${header} with the endpoint’s new public key, because its shared secret stops working.`;
  }
  const covered =
    name === 'twilio'
      ? 'the full URL, whose bodySHA256 parameter must match the body (a form’s fields follow the URL instead)'
      : signed;
  const key = name === 'standard' ? 'the base64-decoded part of the secret after whsec_' : 'the whole secret as text';
  return `The receiver must verify ${header}: the ${encoding} HMAC-${algorithm.toUpperCase()} of ${covered}, keyed with ${key}.`;
}
