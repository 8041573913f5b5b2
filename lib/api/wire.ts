import { z } from 'zod';
import type { EndpointRef, EventRef } from '@/lib/access/reach';
import { splitList } from '@/lib/duration';
import { type Page, pageInput } from '@/lib/operations/paging';
import type { JsonSource } from './json';

// Shapes that several groups of calls share.

export const flag = z.stringbool('Expected true or false.');

export const withContent = flag.default(true).describe('Whether to include payloads and responses.');

export const commaList = <Item extends z.ZodType<unknown, string>>(item: Item) =>
  z
    .string()
    .transform(splitList)
    .pipe(z.array(item).max(100) as z.ZodType<z.output<Item>[], string[]>);

export const pageQuery = z.strictObject({
  limit: pageInput.shape.limit,
  iterator: z.string().max(1024).optional().describe('`iterator` or `prevIterator` of an earlier answer.'),
  order: pageInput.shape.order,
});

export const listOf = <Item extends z.ZodType>(item: Item) =>
  z.object({
    data: z.array(item),
    iterator: z.string().nullable(),
    prevIterator: z.string().nullable(),
    done: z.boolean(),
  });

export function listed<Row, Item>({ data, iterator, prevIterator, done }: Page<Row>, present: (row: Row) => Item) {
  return { data: data.map((row) => present(row)), iterator, prevIterator, done };
}

export const anyJson = z.custom<JsonSource>();

export const textMap = z.record(z.string(), z.string());

export const timestamps = { createdAt: z.date(), updatedAt: z.date() };

export const olderName = <Schema extends z.ZodType>(schema: Schema, of: string) =>
  schema.meta({ deprecated: true, description: `The older name of ${of}.` });

const NO_FLAGS = 'Hookwell has no feature flags. Use `listed` to keep an event type out of the catalog.';

/** The SDKs have these fields, and some always send them empty. */
export const noFeatureFlags = z.looseObject({
  featureFlag: z.null(NO_FLAGS).optional().describe('Not supported.'),
  featureFlags: z.array(z.string()).max(0, NO_FLAGS).nullish().describe('Not supported: it must be empty.'),
});

export const endpointRef = (params: { app: string; endpoint: string }): EndpointRef => ({
  subscriber: params.app,
  endpoint: params.endpoint,
});

export const eventRef = (params: { app: string; msg: string }): EventRef => ({
  subscriber: params.app,
  event: params.msg,
});
