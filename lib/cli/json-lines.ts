import { open } from 'node:fs/promises';
import type { Readable } from 'node:stream';
import { SingleBar } from 'cli-progress';
import { readUtf8 } from '@/lib/utf8';
import { output, warn } from './output';

const MiB = 1024 * 1024;

export type JsonLine = { line: number } & ({ text: string; value: Record<string, unknown> } | { problem: string });

export const inputName = (file: string) => (file === '-' ? 'The input' : file);

/** A file, or standard input for `-`. */
export async function openInput(file: string): Promise<{ stream: Readable; size: number }> {
  if (file === '-') return { stream: process.stdin, size: 0 };
  const handle = await open(file);
  const stats = await handle.stat();
  if (stats.isDirectory()) throw new Error(`${file} is a folder, not a file.`);
  return { stream: handle.createReadStream(), size: stats.size };
}

/** Each line's bytes, a character for each. Unlike readline, it keeps no more of a line than shows it to be too long. */
async function* splitLines(stream: Readable, maxBytes: number) {
  let [rest, afterReturn] = ['', false];
  for await (const chunk of stream.setEncoding('latin1') as AsyncIterable<string>) {
    const parts = chunk.slice(Number(afterReturn && chunk[0] === '\n')).split(/\r\n|\n|\r/);
    afterReturn = chunk.endsWith('\r');
    for (const [index, part] of parts.entries()) {
      if (index > 0) yield rest;
      if (index > 0) rest = part;
      else if (rest.length <= maxBytes) rest += part;
    }
  }
  yield rest;
}

function readLine(bytes: string) {
  let text, value;
  try {
    text = readUtf8(Buffer.from(bytes, 'latin1'), 'This').trim();
  } catch (error) {
    return { problem: (error as Error).message };
  }
  if (!text) return undefined;
  try {
    value = JSON.parse(text);
  } catch (error) {
    // The parser's own message may quote a secret.
    const position = /position (\d+)/.exec((error as Error).message)?.[1];
    const where = position ? ` at character ${Number(position) + 1}` : '';
    return { problem: `This is not valid JSON${where}. Each line must be one whole object.` };
  }
  if (typeof value === 'object' && value && !Array.isArray(value)) return { text, value };
  return { problem: 'Each line must be one JSON object, with no array around them.' };
}

/** Streams the lines that are not blank, with a progress bar on a terminal. */
export async function* readJsonLines(file: string, maxMiB: number): AsyncGenerator<JsonLine> {
  const { stream, size } = await openInput(file);
  const format = '{bar} {percentage}%, line {line}';
  const bar = size && !output.json ? new SingleBar({ format, clearOnComplete: true, linewrap: true }) : undefined;
  bar?.start(size, 0, { line: 0 });
  try {
    let [line, empty] = [0, true];
    for await (const bytes of splitLines(stream, maxMiB * MiB)) {
      line++;
      const read = bytes.length > maxMiB * MiB ? { problem: `This is longer than ${maxMiB} MiB.` } : readLine(bytes);
      // Every line of these would fail, or worse, some would not.
      if (line === 1 && /^(\xff\xfe|\xfe\xff|.?\0)/s.test(bytes)) {
        throw new Error(`${inputName(file)} is UTF-16, not UTF-8. Save it as UTF-8.`);
      }
      if (line === 1 && /^(\xef\xbb\xbf)?\[\s*$/.test(bytes)) {
        throw new Error(
          `${inputName(file)} is a JSON array. Put each object on a line of its own, with no commas between them.`,
        );
      }
      if (read) yield { line, ...read };
      empty &&= !read;
      bar?.increment(bytes.length + 1, { line });
    }
    if (empty) warn(`${inputName(file)} is empty.`);
  } finally {
    bar?.stop();
  }
}
