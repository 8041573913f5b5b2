import { crc32 } from 'node:zlib';

// Whether a file is a whole picture, judged by its structure. Nothing is decoded.

function isWholePng(file: Buffer) {
  const types = [];
  // A chunk is its length, type, data and checksum.
  for (let at = 8; at + 12 <= file.length && types.at(-1) !== 'IEND';) {
    const end = at + 8 + file.readUInt32BE(at);
    if (end + 4 > file.length || crc32(file.subarray(at + 4, end)) !== file.readUInt32BE(end)) return false;
    types.push(file.toString('latin1', at + 4, at + 8));
    at = end + 4;
  }
  return types[0] === 'IHDR' && types.includes('IDAT') && types.at(-1) === 'IEND';
}

function isWholeJpeg(file: Buffer) {
  let hasFrame = false;
  for (let at = 2; at + 4 <= file.length && file[at] === 0xff;) {
    const marker = file[at + 1]!;
    // The scan has no length, and runs up to the marker that ends the picture.
    if (marker === 0xda) return hasFrame && file.includes(Buffer.from([0xff, 0xd9]), at);
    hasFrame ||= marker >= 0xc0 && marker <= 0xc2;
    at += marker === 0xff ? 1 : 2 + file.readUInt16BE(at + 2);
  }
  return false;
}

function isWholeWebp(file: Buffer) {
  const end = 8 + file.readUInt32LE(4);
  if (end > file.length) return false;
  for (let at = 12; at + 8 < end;) {
    const size = file.readUInt32LE(at + 4);
    if (at + 8 + size > end) return false;
    // The first bytes of a lossy frame, a lossless one, or an animation's.
    if (/^(VP8 .{7}\x9d.\x2a|VP8L.{4}\x2f|ANMF)/s.test(file.toString('latin1', at, at + 14))) return true;
    at += 8 + size + (size % 2);
  }
  return false;
}

const NOT_MARKUP = /<!--.*?(?:-->|$)|<!\[CDATA\[.*?(?:\]\]>|$)|<\?.*?(?:\?>|$)|<!DOCTYPE[^>[]*(?:\[[^\]]*\]\s*)?>/gs;
const TAG = /^(\/?)([\w:.-]+)((?:\s+[\w:.-]+\s*=\s*(?:"[^"]*"|'[^']*'))*)\s*(\/?)>/;

/** A browser draws an SVG file only if it is well-formed XML and declares its namespaces. */
function isWholeSvg(file: Buffer) {
  const source = file.toString();
  const markup = source.replace(NOT_MARKUP, '').trim();
  if (!/^<svg(?=\s)[^>]*\sxmlns\s*=\s*["'](http:\/\/www\.w3\.org\/2000\/svg|&\w+;)["']/.test(markup)) return false;
  if (/\sxlink:\w+=/.test(markup) && !markup.includes('xmlns:xlink')) return false;
  if (!source.includes('<!ENTITY') && /&(?!(amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)/.test(markup)) return false;
  const open: string[] = [];
  for (const [index, piece] of markup.split('<').slice(1).entries()) {
    const [, closes, name, , closesItself] = TAG.exec(piece) ?? [];
    if (!name || (index > 0 && open.length === 0)) return false;
    if (closes && open.pop() !== name) return false;
    if (!closes && !closesItself) open.push(name);
  }
  return open.length === 0 && markup.endsWith('>');
}

const FORMATS = [
  { name: 'PNG', type: 'image/png', signature: /^\x89PNG/, isWhole: isWholePng },
  { name: 'JPEG', type: 'image/jpeg', signature: /^\xff\xd8\xff/, isWhole: isWholeJpeg },
  { name: 'WebP', type: 'image/webp', signature: /^RIFF.{4}WEBP/s, isWhole: isWholeWebp },
  { name: 'SVG', type: 'image/svg+xml', signature: /<svg[\s>]/, isWhole: isWholeSvg },
];

/** By content, since a file's name and declared type often disagree with it. */
export function identifyPicture(bytes: Uint8Array) {
  const file = Buffer.from(bytes);
  const format = FORMATS.find(({ signature }) => signature.test(file.toString('latin1')));
  return format && { name: format.name, type: format.type, whole: format.isWhole(file) };
}
