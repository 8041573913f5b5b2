export type VerificationErrorCode =
  | 'missing_header'
  | 'malformed_header'
  | 'invalid_signature'
  | 'timestamp_too_old'
  | 'timestamp_too_new'
  | 'body_too_large'
  | 'invalid_payload'
  | 'body_not_raw'
  | 'invalid_options';

// The receiver's own mistakes are 500s, so that they reach its error log.
const STATUS: Record<VerificationErrorCode, number> = {
  missing_header: 400,
  malformed_header: 400,
  invalid_signature: 401,
  timestamp_too_old: 401,
  timestamp_too_new: 401,
  body_too_large: 413,
  invalid_payload: 400,
  body_not_raw: 500,
  invalid_options: 500,
};

/** Its message never holds a secret or the expected signature, so it is safe to answer with. */
export class WebhookVerificationError extends Error {
  override readonly name = 'WebhookVerificationError';
  readonly code: VerificationErrorCode;
  /** The HTTP status to answer with. */
  readonly status: number;

  constructor(code: VerificationErrorCode, message: string) {
    super(message);
    this.code = code;
    this.status = STATUS[code];
  }
}

export function bodyNotRaw(): WebhookVerificationError {
  return new WebhookVerificationError(
    'body_not_raw',
    'The signature covers the exact bytes that were sent, but this body is missing or has been parsed. ' +
      "Pass it as a string or as bytes. Express: put express.raw({ type: '*/*' }) on the route, above any " +
      'app.use(express.json()). Fetch and Next.js: use await request.arrayBuffer(), not request.json().',
  );
}
