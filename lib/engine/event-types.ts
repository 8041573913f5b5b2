import { isDeepStrictEqual } from 'node:util';
import { LRUCache } from 'lru-cache';
import { batcher } from '@/lib/batcher';
import { type EventType, query, queryAlone, sql } from '@/lib/db/client';
import { type HookwellError, invalid, invalidFields } from '@/lib/errors';
import { log } from '@/lib/log';
import { once } from '@/lib/once';
import { type Matchable, valueOf } from './matches';
import { compileSchema, newestSchema, type PayloadCheck } from './payload-schema';
import { installSettingsChanged } from './settings';
import { inSlices, type Work } from './slices';

export interface EventTypeRules {
  archived: boolean;
  /** An error if the stored schema does not compile. */
  check?: PayloadCheck | Error;
}

/** A type's schemas, compiled once for as long as their digest stays the same. */
interface Compiled {
  digest: string;
  length: number;
  check: Promise<EventTypeRules['check']>;
}

interface Entry extends EventTypeRules {
  installVersion: number;
  compiled?: Compiled;
}

// Sized in characters of schema.
const cache = once(
  'eventTypes',
  () =>
    new LRUCache<string, Entry>({ maxSize: 32e6, sizeCalculation: ({ compiled }) => 1000 + (compiled?.length ?? 0) }),
);

export function cachedRules(name: string, installVersion: number): EventTypeRules | undefined {
  const rules = cache().get(name);
  return rules && rules.installVersion >= installVersion ? rules : undefined;
}

function compile(name: string, digest: string, schemas: string): Compiled {
  const schema = newestSchema(JSON.parse(schemas)) ?? {};
  const check = inSlices(`schema of ${name}`, compileSchema(schema)).catch((error: Error) => {
    log().error({ err: error, eventType: name }, "An event type's schema is not valid, so its events are refused");
    return error;
  });
  return { digest, length: JSON.stringify(schema).length, check };
}

interface Row {
  name: string;
  archived: boolean;
  digest: string | null;
  /** Left out if they are those already compiled. */
  schemas: string | null;
}

/** Also registers a type that is new, unlisted, so that admins see it. */
const readType = batcher<string, { archived: boolean; compiled?: Compiled } | undefined>({
  weigh: () => 0.01,
  async run(names) {
    const known = new Map(names.map((name) => [name, cache().get(name)?.compiled]));
    const asked = [...known].map(([name, compiled]) => ({ name, digest: compiled?.digest }));
    const rows = await queryAlone<Row>(sql`
      with asked as (select * from json_to_recordset(${JSON.stringify(asked)}) as (name text, digest text)),
      registered as (
        insert into hookwell.event_type (name, listed) select name, false from asked order by name on conflict do nothing)
      select name, archived, stored.digest,
        case when stored.digest is distinct from asked.digest and validate_payloads then schemas::text end as schemas
      from asked join hookwell.event_type using (name), lateral (select
        case when validate_payloads then encode(sha256(convert_to(schemas::text, 'UTF8')), 'hex') end as digest) stored`);
    const types = new Map(
      rows.map(({ name, archived, digest, schemas }) => {
        if (!digest) return [name, { archived }];
        return [name, { archived, compiled: schemas ? compile(name, digest, schemas) : known.get(name) }];
      }),
    );
    return names.map((name) => types.get(name));
  },
});

/** Loads under way, which the events of one type share. */
const loading = new Map<string, Promise<EventTypeRules>>();

export function loadRules(name: string, installVersion: number) {
  async function load() {
    const { archived = false, compiled } = (await readType(name)) ?? {};
    const rules = { installVersion, archived, compiled, check: await compiled?.check };
    cache().set(name, rules);
    return rules;
  }
  const key = `${installVersion} ${name}`;
  const rules = loading.get(key) ?? load().finally(() => loading.delete(key));
  loading.set(key, rules);
  return rules;
}

export function* refusalByRules(
  { archived, check }: EventTypeRules,
  event: Matchable,
): Work<HookwellError | undefined> {
  if (archived) return invalid('eventType', 'This event type is archived. Restore it to publish it.');
  if (check instanceof Error) {
    const advice = 'Correct it, or turn validatePayloads off.';
    return invalid('eventType', `This event type's schema is not valid. ${advice} ${check.message}`);
  }
  const misfit = check && (yield* check(valueOf(event), event.payload?.length ?? 0));
  return misfit && invalidFields([misfit]);
}

/** Call it first in a transaction that changes an event type, so that such changes take turns. */
export async function lockEventTypes() {
  await query(sql`select 1 as locked from hookwell.install for no key update`);
}

const enforced = (type: EventType | null) => [
  type?.archived ?? false,
  type?.validatePayloads ? newestSchema(type.schemas) : undefined,
];

/** Makes every process read its settings again, but only if the change bears on publishing. */
export async function eventTypeChanged(before: EventType | null, after: EventType) {
  if (!isDeepStrictEqual(enforced(before), enforced(after))) await installSettingsChanged();
}
