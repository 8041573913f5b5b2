import { LRUCache } from 'lru-cache';
import { queryAlone, sql } from '@/lib/db/client';
import { type HookwellError, invalid, invalidFields } from '@/lib/errors';
import { once } from '@/lib/once';
import { compileSchema, newestSchema, type PayloadCheck } from './payload-schema';

export interface EventTypeRules {
  installVersion: number;
  archived: boolean;
  check?: PayloadCheck;
}

const cache = once('eventTypes', () => new LRUCache<string, EventTypeRules>({ max: 10_000 }));

export function cachedRules(name: string, installVersion: number) {
  const rules = cache().get(name);
  return rules && rules.installVersion >= installVersion ? rules : undefined;
}

/** Also registers a type that is new, unlisted, so that admins see it. */
export async function loadRules(name: string, installVersion: number) {
  const [type] = await queryAlone<{ archived: boolean; schemas: unknown }>(sql`
    with registered as (insert into hookwell.event_type (name, listed) values (${name}, false) on conflict do nothing)
    select archived, case when validate_payloads then schemas end as schemas
    from hookwell.event_type where name = ${name}`);
  const schema = newestSchema(type?.schemas);
  const rules = { installVersion, archived: type?.archived ?? false, check: schema && compileSchema(schema) };
  cache().set(name, rules);
  return rules;
}

export function refusalByRules(rules: EventTypeRules, payloadValue: () => unknown): HookwellError | undefined {
  if (rules.archived) return invalid('eventType', 'This event type is archived. Restore it to publish it.');
  const misfit = rules.check?.(payloadValue());
  return misfit && invalidFields([misfit]);
}
