export interface BodyChange {
  reason:
    | 'added_newline'
    | 'whitespace'
    | 'line_endings'
    | 'reserialized'
    | 'text_encoding'
    | 'form_decoded'
    | 'body_changed';
  message: string;
  /** What the body may have been before the change. */
  originals: string[];
}

const RAW_BODY = 'Verify the raw bytes of the request, before anything parses or logs them.';

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Undefined for anything but JSON, and for JSON too deep to write out. */
function canonical(text: string, sortKeys: boolean): string | undefined {
  const sorted = (_key: string, value: unknown) =>
    value && typeof value === 'object' && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  try {
    return JSON.stringify(JSON.parse(text), sortKeys ? sorted : undefined);
  } catch {
    return undefined;
  }
}

/** The same JSON as common serialisers write it. */
function respellings(body: string): string[] {
  const value = parseJson(body);
  if (value === undefined) return [];
  if (typeof value === 'string') return [value];
  // Working on the text keeps numbers such as 1.50, which parsing would rewrite.
  const respace = (json: string, gap: string) =>
    json.replace(/("[^"\\]*(?:\\.[^"\\]*)*")|([,:])|\s+/g, (_all, text, mark) => text ?? (mark ? mark + gap : ''));
  const escape = (json: string) =>
    json.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
  return [body, canonical(body, false) ?? body]
    .flatMap((json) => [respace(json, ''), respace(json, ' ')])
    .flatMap((json) => [json, escape(json)]);
}

/** The usual accidents to a body, likeliest first. `sent` is the body that was really sent, where that is known. */
export function bodyChanges(body: string, sent?: string): BodyChange[] {
  const trimmed = body.trim();
  const known = sent === undefined ? [] : [sent];
  const data = sent === undefined ? undefined : canonical(trimmed, true);
  const sameData = known.filter((text) => data !== undefined && canonical(text, true) === data);
  const form = (json: string) => [
    new URLSearchParams({ payload: json }).toString(),
    `payload=${encodeURIComponent(json)}`,
  ];
  const wellFormed = Buffer.from(trimmed).toString();
  return [
    {
      reason: 'added_newline',
      message: `A newline was added to the end of the body; without it the signature matches. ${RAW_BODY}`,
      originals: [body.replace(/\r?\n$/, '')],
    },
    {
      reason: 'whitespace',
      message: `Spaces, newlines or a byte order mark were added to or removed from the ends of the body. ${RAW_BODY}`,
      originals: [trimmed, `${trimmed}\n`, `${trimmed}\r\n`],
    },
    {
      reason: 'line_endings',
      message: `The body’s line endings were converted between LF and CRLF, perhaps only by pasting it here. ${RAW_BODY}`,
      originals: [body, trimmed].flatMap((text) => [text.replaceAll('\r\n', '\n'), text.replace(/\r?\n/g, '\r\n')]),
    },
    {
      reason: 'reserialized',
      message: `The JSON was parsed and serialised again: the data is the same, but the bytes differ. ${RAW_BODY}`,
      originals: [...sameData, ...respellings(trimmed)],
    },
    {
      reason: 'text_encoding',
      message: `The body was read as Latin-1, but it is UTF-8. ${RAW_BODY}`,
      originals: /[\u0100-\uffff]/.test(trimmed) ? [] : [Buffer.from(trimmed, 'latin1').toString()],
    },
    {
      reason: 'form_decoded',
      message: `The signature covers the whole form body, still encoded, from “payload=” on. ${RAW_BODY}`,
      originals: form(wellFormed.replace(/^payload=/, '')),
    },
    {
      reason: 'body_changed',
      message: `The headers are genuine, but this is not the body that was sent with them. ${RAW_BODY}`,
      originals: known,
    },
  ];
}
