import type { BodyChange } from './body-changes';
import type { SigningHistory } from './history';
import type { SignerOptions } from './sign';

/** `secrets` is as for the signer, with lapsed ones included. */
export interface SignatureCheck extends SignerOptions {
  /** The endpoint's URL. */
  url: string;
  /** As pasted. */
  headers: string;
  body: string;
  /** In milliseconds. */
  now: number;
  history?: SigningHistory;
  /** The body that was sent under the pasted `webhook-id`, if it is still kept. It makes the answer certain. */
  sentBody?: string;
  /** The logged request that has the pasted id, time and `webhook-signature`, with all its headers. */
  sent?: { at: number; headers: Map<string, string> };
  /** The secret that the receiver uses, if the person gives it. */
  receiverSecret?: string;
  /** The signature that the receiver's code computed, if the person gives it. */
  computedSignature?: string;
}

export interface Diagnosis {
  /** `warning`: the signature is genuine, and yet a receiver may refuse it. */
  verdict: 'valid' | 'warning' | 'invalid';
  reason:
    | BodyChange['reason']
    | 'valid'
    | 'too_large'
    | 'missing_header'
    | 'malformed_header'
    | 'other_scheme'
    | 'receiver_scheme'
    | 'stale_timestamp'
    | 'old_secret'
    | 'lapsed_secret'
    | 'wrong_secret'
    | 'wrongly_decoded_secret'
    | 'mismatch';
  /** For people. It never holds a secret or a signature. */
  message: string;
}

const withVerdict =
  (verdict: Diagnosis['verdict']) =>
  (reason: Diagnosis['reason'], message: string): Diagnosis => ({ verdict, reason, message });

export const invalid = withVerdict('invalid');
export const warning = withVerdict('warning');

/** As in "10 minutes ago". */
export function ago(time: number, now: number) {
  const minutes = (time - now) / 60_000;
  const distance = Math.abs(minutes);
  if (distance < 1) return 'just now';
  const [unit, size] =
    distance < 120 ? (['minute', 1] as const) : distance < 2880 ? (['hour', 60] as const) : (['day', 1440] as const);
  return new Intl.RelativeTimeFormat('en').format(Math.round(minutes / size), unit);
}
