/** The values that a scheme's templates can name, apart from the body and the signature itself. */
export const FIELDS = ['id', 'timestamp', 'timestampMs', 'eventType', 'eventId', 'url'] as const;

export type Field = (typeof FIELDS)[number];
export type Fields = Record<Field, string>;

/** Literal text at the even positions and placeholder names at the odd ones: `t={a}` gives `['t=', 'a', '']`. */
export const splitTemplate = (template: string): string[] => template.split(/\{([^{}"]*)\}/);

export const placeholders = (template: string): string[] => splitTemplate(template).filter((_, index) => index % 2);

/** Values are inserted in one pass, so that one which looks like a placeholder stays text. */
export function compileTemplate(template: string): (fields: Fields) => string {
  const parts = splitTemplate(template);
  return (fields) => {
    let text = parts[0]!;
    for (let index = 1; index < parts.length; index += 2) text += fields[parts[index] as Field] + parts[index + 1]!;
    return text;
  };
}
