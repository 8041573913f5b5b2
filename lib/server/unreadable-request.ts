import { STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';

type ParseError = Error & { code?: string; rawPacket?: Buffer; bytesParsed?: number };

const LIMITS: Record<string, [status: number, code: string, detail: string]> = {
  HPE_HEADER_OVERFLOW: [431, 'too_large', 'The request’s headers are too large.'],
  ERR_HTTP_REQUEST_TIMEOUT: [408, 'bad_request', 'The request took too long to arrive.'],
};

function explain({ code, message, rawPacket, bytesParsed }: ParseError) {
  const line = rawPacket?.toString('latin1', 0, bytesParsed).split('\n').at(-1) ?? '';
  const header = code === 'HPE_INVALID_HEADER_TOKEN' && /^([\w-]{1,100}):/.exec(line)?.[1];
  return header
    ? `The ${header.toLowerCase()} header holds a NUL or another control character.`
    : `The request is not valid HTTP. ${message}.`;
}

/** Node refuses these before any route sees them, and would give no reason. */
export function refuseUnreadable(error: ParseError, socket: Duplex & { _httpMessage?: { headersSent: boolean } }) {
  // As in Node's own handler, nothing is written into the middle of an answer.
  if (socket.writable && !socket._httpMessage?.headersSent) {
    const [status, code, detail] = LIMITS[error.code ?? ''] ?? [400, 'bad_request', explain(error)];
    const body = JSON.stringify({ code, detail });
    const headers = `connection: close\r\ncontent-type: application/json\r\ncontent-length: ${Buffer.byteLength(body)}`;
    socket.write(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\n${headers}\r\n\r\n${body}`);
  }
  socket.destroy();
}
