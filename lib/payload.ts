import { createScanner } from 'jsonc-parser';
import { HookwellError, invalid } from '@/lib/errors';

export const MAX_PAYLOAD_BYTES = 1024 * 1024;
export const MAX_PAYLOAD_DEPTH = 256;

function deeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (levels === 0) return true;
  for (const inner of Array.isArray(value) ? value : Object.values(value)) {
    if (deeperThan(inner, levels - 1)) return true;
  }
  return false;
}

/** The bytes to store, if they are within the limit. */
export function payloadBytes(text: string) {
  if (!text.isWellFormed()) throw invalid('payload', 'It holds half of a Unicode surrogate pair.');
  const bytes = Buffer.from(text);
  if (bytes.length <= MAX_PAYLOAD_BYTES) return bytes;
  const message = `The payload has ${bytes.length} bytes; the limit is ${MAX_PAYLOAD_BYTES} (1 MiB).`;
  throw new HookwellError('too_large', message, { fields: [{ path: ['payload'], message }] });
}

/** Checks a JSON payload. `value` is for filters and schemas only: what is stored and sent is `bytes`. */
export function readPayload(text: string): { bytes: Buffer; value: unknown } {
  const bytes = payloadBytes(text);
  let value;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw invalid('payload', `It is not valid JSON: ${(error as Error).message}`);
  }
  if (deeperThan(value, MAX_PAYLOAD_DEPTH)) throw invalid('payload', `It is over ${MAX_PAYLOAD_DEPTH} levels deep.`);
  return { bytes, value };
}

const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

export const payloadText = (bytes: Uint8Array) => decoder.decode(bytes);

const OPENERS = ['{', '['];
const CLOSERS = ['}', ']'];

/** Indents JSON token by token, so that no digit, escape or key order changes. Other text comes back as it is. */
export function formatPayload(text: string) {
  try {
    readPayload(text);
  } catch {
    return text;
  }
  const scanner = createScanner(text, true);
  let [formatted, previous, depth] = ['', '', 0];
  for (scanner.scan(); scanner.getTokenOffset() < text.length; scanner.scan()) {
    const token = text.slice(scanner.getTokenOffset(), scanner.getPosition());
    const [opened, closes] = [OPENERS.includes(previous), CLOSERS.includes(token)];
    depth += Number(opened) - Number(closes);
    if (opened !== closes || previous === ',') formatted += `\n${'  '.repeat(Math.min(depth, 32))}`;
    formatted += token === ':' ? ': ' : token;
    previous = token;
  }
  return formatted;
}
