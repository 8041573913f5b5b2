import { createBrotliDecompress, createInflateRaw, createUnzip } from 'node:zlib';

/**
 * Brotli fills its whole window, of up to 16 MiB, before it gives any output. Bits 1 to 3 hold that size, and the start
 * of a body reads the same with the least that they can name, 256 KiB.
 */
function withSmallWindow(body: Buffer) {
  const head = body[0]!;
  return head & 1 && head & 0b1110 ? Buffer.from(body).fill((head & 0b11110001) | 0b10, 0, 1) : body;
}

function decoderOf(body: Buffer, encoding: string, chunkSize: number) {
  if (encoding === 'br') return createBrotliDecompress({ chunkSize }).end(withSmallWindow(body));
  // Some servers leave out the zlib header that `deflate` calls for.
  if (encoding === 'deflate' && (body[0]! & 0x0f) !== 8) return createInflateRaw({ chunkSize }).end(body);
  if (['gzip', 'x-gzip', 'deflate'].includes(encoding)) return createUnzip({ chunkSize }).end(body);
}

/** The first `maxBytes` of what a body, perhaps cut short, decodes to. One that does not decode is given back as it is. */
export function decompress(body: Buffer, encoding: string, maxBytes: number): Promise<Buffer> {
  const decoder = decoderOf(body, encoding.trim().toLowerCase(), maxBytes);
  if (!decoder) return Promise.resolve(body);
  const chunks: Buffer[] = [];
  let bytes = 0;
  decoder.on('data', (chunk: Buffer) => {
    chunks.push(chunk);
    if ((bytes += chunk.length) >= maxBytes) decoder.destroy();
  });
  // What came before an error is still worth showing.
  decoder.on('error', () => {});
  return new Promise((resolve) => {
    decoder.on('close', () => resolve(bytes ? Buffer.concat(chunks, Math.min(bytes, maxBytes)) : body));
  });
}
