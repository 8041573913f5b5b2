import type { Cause, Stage } from './causes';

/** An error whose cause is known where it is thrown. */
export class Failure extends Error {
  constructor(
    override readonly cause: Cause,
    readonly detail: string,
  ) {
    super(`${cause}: ${detail}`);
  }
}

const BY_CODE: Record<string, Cause> = {
  ECONNREFUSED: 'refused',
  ECONNRESET: 'reset',
  ECONNABORTED: 'reset',
  EPIPE: 'reset',
  UND_ERR_SOCKET: 'reset',
  EHOSTUNREACH: 'unreachable',
  EHOSTDOWN: 'unreachable',
  ENETUNREACH: 'unreachable',
  EADDRNOTAVAIL: 'unreachable',
  ETIMEDOUT: 'unreachable',
  UND_ERR_HEADERS_OVERFLOW: 'bad_response',
  CERT_HAS_EXPIRED: 'tls_expired',
  CERT_NOT_YET_VALID: 'tls_expired',
  ERR_TLS_CERT_ALTNAME_INVALID: 'tls_wrong_name',
};

export const codeOf = (error: unknown) => (error as NodeJS.ErrnoException).code ?? (error as Error).name;

export function toFailure(error: Error, stage: Stage): Failure {
  if (error instanceof Failure) return error;
  const code = codeOf(error);
  if (error.name === 'HTTPParserError') return new Failure('bad_response', error.message);
  // Under TLS 1.3 a server's demand for a client certificate fails only after the handshake seems complete.
  if (code.startsWith('ERR_SSL_')) return new Failure('tls_handshake', code);
  if (BY_CODE[code]) return new Failure(BY_CODE[code], code === 'UND_ERR_SOCKET' ? error.message : code);
  if (stage !== 'tls') return new Failure('internal', code);
  return new Failure(/CERT|SIGNATURE|INVALID_(CA|PURPOSE)/.test(code) ? 'tls_untrusted' : 'tls_handshake', code);
}
