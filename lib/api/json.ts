/** JSON text that goes into an answer as it is. Parsing a payload and writing it again would change its numbers. */
export class JsonSource {
  constructor(readonly text: string) {}
}

/** `JSON.stringify`, which also embeds each JsonSource. */
export function toJson(value: unknown): string {
  if (value instanceof JsonSource) return value.text;
  if (Array.isArray(value)) return `[${value.map(toJson).join(',')}]`;
  if (typeof value !== 'object' || value === null || value instanceof Date) return JSON.stringify(value ?? null);
  const fields = Object.entries(value).filter(([, field]) => field !== undefined);
  return `{${fields.map(([name, field]) => `${JSON.stringify(name)}:${toJson(field)}`).join(',')}}`;
}
