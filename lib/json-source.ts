// Finds the source text of a value inside JSON, which JSON.parse cannot give. Nothing here validates: on bad JSON
// the spans are merely wrong, and parsing them or the rest then fails.

export type Span = [start: number, end: number];

const [QUOTE, BACKSLASH, COMMA, SPACE] = [34, 92, 44, 32];
const [OPEN_BRACKET, CLOSE_BRACKET, OPEN_BRACE, CLOSE_BRACE] = [91, 93, 123, 125];

const isSpace = (code: number) => code === SPACE || code === 10 || code === 13 || code === 9;

function skipSpace(text: string, at: number) {
  while (isSpace(text.charCodeAt(at))) at++;
  return at;
}

function endOfString(text: string, start: number) {
  for (let at = text.indexOf('"', start + 1); at !== -1; at = text.indexOf('"', at + 1)) {
    let slashes = 0;
    while (text.charCodeAt(at - 1 - slashes) === BACKSLASH) slashes++;
    if (slashes % 2 === 0) return at + 1;
  }
  return text.length;
}

function endOfValue(text: string, start: number) {
  let depth = 0;
  for (let at = start; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) {
      at = endOfString(text, at) - 1;
      if (depth === 0) return at + 1;
    } else if (code === OPEN_BRACE || code === OPEN_BRACKET) {
      depth++;
    } else if (code === CLOSE_BRACE || code === CLOSE_BRACKET) {
      if (depth <= 1) return at + depth;
      depth--;
    } else if (depth === 0 && (code === COMMA || isSpace(code))) {
      return at;
    }
  }
  return text.length;
}

function isKey(quoted: string, key: string) {
  if (!quoted.includes('\\')) return quoted.length === key.length + 2 && quoted.startsWith(key, 1);
  return JSON.parse(quoted) === key;
}

/** Where the value of `key` stands in the object `text`. Of repeated keys the last counts, as in JSON.parse. */
export function memberSpan(text: string, key: string): Span | undefined {
  let found: Span | undefined;
  let at = skipSpace(text, 0);
  if (text.charCodeAt(at) !== OPEN_BRACE) return undefined;
  do {
    const keyStart = skipSpace(text, at + 1);
    if (text.charCodeAt(keyStart) !== QUOTE) break;
    const keyEnd = endOfString(text, keyStart);
    const start = skipSpace(text, skipSpace(text, keyEnd) + 1);
    const end = endOfValue(text, start);
    if (isKey(text.slice(keyStart, keyEnd), key)) found = [start, end];
    at = skipSpace(text, end);
  } while (text.charCodeAt(at) === COMMA);
  return found;
}

/** The source text of each element of the array `text`, stopping after `limit`. Throws if it is no array. */
export function elementTexts(text: string, limit: number) {
  const elements: string[] = [];
  if (/^\[\s*\]$/.test(text)) return elements;
  let at = 0;
  do {
    const start = skipSpace(text, at + 1);
    const end = endOfValue(text, start);
    if (elements.push(text.slice(start, end)) === limit && text[0] === '[') return elements;
    at = skipSpace(text, end);
  } while (text.charCodeAt(at) === COMMA);
  if (text[0] !== '[' || text.slice(at) !== ']') throw new SyntaxError('Expected an array');
  return elements;
}

/** Parses `text`, except that the value of `key` stays as its source text. */
export function parseKeepingSource(text: string, key: string): unknown {
  const span = memberSpan(text, key);
  if (!span) return JSON.parse(text);
  const parsed = JSON.parse(`${text.slice(0, span[0])}0${text.slice(span[1])}`);
  parsed[key] = text.slice(...span);
  return parsed;
}
