import type { EventType } from '@/lib/db/client';
import { memberSpan } from '@/lib/json-source';

// Schemas are kept as JSON text, since parsing and jsonb would round their numbers and reorder their keys.

export type SchemaTexts = Record<string, string>;

export type WithSchemas = Pick<EventType, 'schemas'> & Partial<Pick<EventType, 'schemasSource'>>;

/** JSON text without the white space between its tokens. */
export const compact = (source: string) => source.replace(/("[^"\\]*(?:\\.[^"\\]*)*")|[ \t\r\n]+/g, '$1');

/** The source text of each version in `source`, a JSON object whose value is `parsed`. */
export const splitVersions = (source: string, parsed: object): SchemaTexts =>
  Object.fromEntries(Object.keys(parsed).map((version) => [version, source.slice(...memberSpan(source, version)!)]));

export function joinVersions(texts: SchemaTexts) {
  const members = Object.entries(texts).map(([version, source]) => `${JSON.stringify(version)}:${source}`);
  return members.length > 0 ? `{${members.join(',')}}` : null;
}

export const sourceOf = ({ schemas, schemasSource }: WithSchemas) =>
  schemas ? (schemasSource ?? JSON.stringify(schemas)) : null;

export function schemaTextsOf(eventType: WithSchemas) {
  const source = sourceOf(eventType);
  return source ? splitVersions(source, eventType.schemas as object) : {};
}

/** Oldest first, in the order by which the engine picks the newest. */
export const versionsOf = (texts: SchemaTexts) =>
  Object.keys(texts).sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
