import { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import { db, type EventType, type Prisma, query, type Sql, sql } from '@/lib/db/client';
import { parse } from '@/lib/errors';
import { text } from '../fields';
import { fitting, pageByKeys, pageInput, seekBy } from '../paging';
import { containing } from '../subscribers/list-subscribers';
import { authorizeCatalog, visibleTo } from './get-event-type';

export const listEventTypesInput = pageInput.extend({
  order: pageInput.shape.order.unwrap().default('ascending'),
  search: text(256).nullish(),
  includeArchived: z.boolean().default(false),
  /** Only the types that subscribers see, whoever asks. */
  listedOnly: z.boolean().default(false),
  /** Without them, more types fit on a page, and the field is null. */
  withSchemas: z.boolean().default(true),
  withExamples: z.boolean().default(true),
});

/** By name. */
export async function listEventTypes(actor: Actor, input: z.input<typeof listEventTypesInput> = {}) {
  const conditions: Prisma.EventTypeWhereInput[] = [visibleTo(actor)];
  const { search, includeArchived, listedOnly, withSchemas, withExamples, ...paging } = parse(
    listEventTypesInput,
    input,
  );
  if (!includeArchived) conditions.push({ archived: false });
  if (listedOnly) conditions.push({ listed: true });
  if (search) conditions.push({ OR: [{ name: containing(search) }, { description: containing(search) }] });
  const sizeIf = (wanted: boolean, column: Sql) => (wanted ? sql`coalesce(octet_length(${column}::text), 0)` : sql`0`);
  return pageByKeys<'name', EventType>(paging, 'name', {
    keys: (seek) => db().eventType.findMany({ ...seekBy('name', seek, { AND: conditions }), select: { name: true } }),
    bytes: (name) => sql`(
      select octet_length(description) + ${sizeIf(withSchemas, sql`coalesce(schemas_source, schemas::text)`)} + ${sizeIf(withExamples, sql`example`)}
      from hookwell.event_type where name = ${name})`,
    async load(names) {
      const omit = { schemas: !withSchemas, schemasSource: !withSchemas, example: !withExamples };
      const types = await db().eventType.findMany({ where: { name: { in: names } }, omit });
      return types.map(({ schemas = null, schemasSource = null, example = null, ...type }) => ({
        ...type,
        schemas,
        schemasSource,
        example,
      }));
    },
  });
}

const IN_CATALOG = sql`listed and not archived`;

/** More than fit into PAGE_BYTES, unless their names are very short. */
const MAX_CHOICES = 20_000;

/** The catalog to choose from, as subscribers see it, with the start of each description. */
export async function listCatalog(actor: Actor) {
  authorizeCatalog(actor);
  return fitting(
    await query<Pick<EventType, 'name' | 'description' | 'deprecated'>>(sql`
      select name, left(description, 200) as description, deprecated from hookwell.event_type
      where ${IN_CATALOG} order by name limit ${MAX_CHOICES}`),
  );
}

/** The first of these types in the catalog that has an example, or none. */
export async function listExampleTypes(actor: Actor, names: string[]) {
  authorizeCatalog(actor);
  return query<Pick<EventType, 'example' | 'schemas' | 'schemasSource'>>(sql`
    select example, schemas, schemas_source as "schemasSource" from hookwell.event_type
    where name = any(${names}) and ${IN_CATALOG} and (example is not null or schemas @? '$.*.examples[0]')
    order by name limit 1`);
}
