import { isUtf8 } from 'node:buffer';

const decoder = new TextDecoder();

/** Text that a user saved, without its byte order mark. `name` says in the error which text is not UTF-8. */
export function readUtf8(bytes: Uint8Array, name: string) {
  // UTF-16 without a byte order mark can be valid UTF-8, full of NULs.
  if (!isUtf8(bytes) || bytes.includes(0)) throw new Error(`${name} is not UTF-8. Save it as UTF-8.`);
  return decoder.decode(bytes);
}
