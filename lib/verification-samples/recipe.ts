import { headersHolding, resolveScheme, signsTimestamp, usesUrl } from '@/lib/signing/schemes';
import type { CustomSignature, SignatureScheme } from '@/lib/signing/schemes';
import { placeholders, splitTemplate, type Field } from '@/lib/signing/template';

export interface SampleOptions {
  scheme: SignatureScheme;
  custom?: CustomSignature | null;
  /** Whether the endpoint gets form-encoded bodies. */
  form?: boolean;
}

/** What a sample must do, in no language. Templates name the sample's variables. */
export type Recipe = ReturnType<typeof recipe>;

export function recipe({ scheme: name, custom, form = false }: SampleOptions) {
  const scheme = resolveScheme(name, custom);
  // Hookwell signs whole seconds.
  const inSeconds = (template: string) => template.replace('{timestampMs}', '{timestamp}000');
  const items = scheme.separator ? scheme.value.split(scheme.separator) : [inSeconds(scheme.value)];
  const expected = items.at(-1)!;
  const twilio = name === 'twilio';
  const signed = twilio ? (form ? '{url}payload{payload}' : '{url}') : inSeconds(scheme.signed);
  const timePrefix = items.length > 1 ? items[0]!.replace('{timestamp}', '') : undefined;
  const fromHeaders = [...new Set(placeholders(signed + expected))].filter(
    (field) => !(timePrefix && field === 'timestamp'),
  );

  return {
    form,
    key: scheme.key,
    algorithm: scheme.algorithm,
    encoding: scheme.encoding,
    header: scheme.header.toLowerCase(),
    separator: scheme.separator,
    /** Variables that are each one header's value. */
    reads: fromHeaders.flatMap((variable) =>
      headersHolding(scheme, variable as Field)
        .slice(0, 1)
        .map((header) => ({ variable, header })),
    ),
    /** The start of the signature header's item that holds the time, where it has one. */
    timePrefix,
    checksTime: signsTimestamp(scheme),
    needsUrl: usesUrl(scheme),
    checksBodyHash: twilio && !form,
    signed,
    /** The item of the signature header that proves the request. */
    expected,
  };
}

/** A double-quoted string, as all five languages read it. `special` is what starts an interpolation in this one. */
export function quote(text: string, special?: string): string {
  const escaped = [...text].map((character) => {
    if (character === '\n') return '\\n';
    if (character < ' ') return `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`;
    return character === '"' || character === '\\' || character === special ? `\\${character}` : character;
  });
  return `"${escaped.join('')}"`;
}

/** A template as a list of expressions to concatenate. */
export function terms(
  template: string,
  literal: (text: string) => string,
  variable: (name: string) => string,
): string[] {
  return splitTemplate(template).flatMap((part, index) => (index % 2 ? variable(part) : part ? literal(part) : []));
}

/** A template as one expression in bytes. `encode` wraps each run of text on either side of the body. */
export function byteTerms(template: string, text: (template: string) => string): string[] {
  return template.split('{body}').flatMap((run, index) => [...(index ? ['body'] : []), ...(run ? [text(run)] : [])]);
}

export const snakeCase = (name: string) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

type Line = string | false | undefined | Line[];

/** Joins lines, leaving out those that a recipe does not call for. */
export function lines(...all: Line[]): string {
  const flatten = (line: Line): string[] =>
    Array.isArray(line) ? line.flatMap(flatten) : typeof line === 'string' ? [line] : [];
  return `${flatten(all).join('\n')}\n`;
}

export function docLines({ needsUrl, key }: Recipe, onFailure: string): string[] {
  return [
    `Returns the payload's JSON text, or ${onFailure}. Pass the body exactly as it arrived.`,
    `During a rotation, pass both the new and the old ${key === 'ed25519' ? 'public key' : 'secret'}.`,
    ...(needsUrl ? ['The URL is the full public one that was requested, with its query.'] : []),
  ];
}
