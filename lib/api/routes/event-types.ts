import { z } from 'zod';
import type { EventType } from '@/lib/db/client';
import { isObject } from '@/lib/engine/json-values';
import { parse } from '@/lib/errors';
import { memberSpan } from '@/lib/json-source';
import { createEventType, upsertEventType } from '@/lib/operations/event-types/create-event-type';
import { deleteEventType } from '@/lib/operations/event-types/delete-event-type';
import { eventTypeFields, eventTypeInput, MAX_VERSIONS } from '@/lib/operations/event-types/fields';
import { getEventType } from '@/lib/operations/event-types/get-event-type';
import { listEventTypes, listEventTypesInput } from '@/lib/operations/event-types/list-event-types';
import { schemaTextsOf, splitVersions } from '@/lib/operations/event-types/schema-texts';
import { updateEventType } from '@/lib/operations/event-types/update-event-type';
import { JsonSource } from '../json';
import { route } from '../route';
import { anyJson, flag, listed, listOf, noFeatureFlags, pageQuery, timestamps } from '../wire';

const answer = z
  .object({
    name: z.string(),
    description: z.string(),
    groupName: z.string().nullable(),
    schemas: z.record(z.string(), z.unknown()).nullable(),
    example: anyJson.nullable(),
    validatePayloads: z.boolean(),
    listed: z.boolean(),
    deprecated: z.boolean(),
    archived: z.boolean(),
    ...timestamps,
  })
  .meta({ title: 'EventType' });

function present(type: EventType) {
  const versions = Object.entries(schemaTextsOf(type)).map(([version, source]) => [version, new JsonSource(source)]);
  const schemas = type.schemas && Object.fromEntries(versions);
  return answer.parse({ ...type, schemas, example: type.example && new JsonSource(type.example) });
}

const onWire = {
  schemas: z
    .record(z.string(), z.record(z.string(), z.unknown()))
    .nullish()
    .describe('JSON Schemas by version, such as {"1": {"type": "object"}}.'),
  example: z.unknown().optional().describe('A payload that fits the newest schema, for the catalog and test events.'),
};
const fields = eventTypeFields.extend({ ...onWire, ...noFeatureFlags.shape });

/** The example and the schemas are kept as their source text. */
function inputOf<Body extends z.input<typeof fields>>({ body, source }: { body: Body; source: string }) {
  parse(noFeatureFlags, body);
  const { featureFlag, featureFlags, example, schemas, ...input } = body;
  const textOf = (field: string) => source.slice(...memberSpan(source, field)!);
  // The operation refuses any other value of `schemas`.
  const versioned = isObject(schemas) && Object.keys(schemas).length <= MAX_VERSIONS;
  return {
    ...input,
    example: example == null ? example : textOf('example'),
    schemas: versioned ? splitVersions(textOf('schemas'), schemas) : schemas,
  };
}

export const eventTypeRoutes = [
  route({
    method: 'GET',
    path: '/event-type',
    name: 'eventType.list',
    summary: 'List event types',
    description: 'By name. A portal token sees only the types that are listed and not archived.',
    query: pageQuery.extend({
      order: listEventTypesInput.shape.order,
      include_archived: flag.optional(),
      with_content: flag.default(true).describe('Whether to include schemas and examples.'),
    }),
    answer: listOf(answer),
    async run({ actor, query }) {
      const content = { withSchemas: query.with_content, withExamples: query.with_content };
      const types = await listEventTypes(actor, { ...query, ...content, includeArchived: query.include_archived });
      return listed(types, present);
    },
  }),
  route({
    method: 'POST',
    path: '/event-type',
    name: 'eventType.create',
    summary: 'Create an event type',
    description:
      'The name of a type that was only ever published can be created. That of an archived type restores it, with all that is left out; it is a 409 if one of its schemas would be lost.',
    body: z.strictObject({ name: eventTypeInput.shape.name, ...fields.shape }),
    answer,
    statuses: [201],
    run: async (call) => present(await createEventType(call.actor, inputOf(call))),
  }),
  route({
    method: 'GET',
    path: '/event-type/{name}',
    name: 'eventType.get',
    summary: 'Get an event type',
    answer,
    run: async ({ actor, params }) => present(await getEventType(actor, params.name)),
  }),
  route({
    method: 'PUT',
    path: '/event-type/{name}',
    name: 'eventType.upsert',
    summary: 'Create or replace an event type',
    description:
      '`example`, `validatePayloads` and `listed` stay when left out. An archived type is restored, with all that is left out.',
    body: fields,
    answer,
    statuses: [200, 201],
    async run(call) {
      const { name } = call.params;
      parse(z.object({ name: z.literal(name, 'This differs from the name in the path.').optional() }), call.body);
      const { eventType, created } = await upsertEventType(call.actor, { ...inputOf(call), name });
      if (created) call.setStatus(201);
      return present(eventType);
    },
  }),
  route({
    method: 'PATCH',
    path: '/event-type/{name}',
    name: 'eventType.patch',
    summary: 'Change an event type',
    description: 'Only the given fields change.',
    body: fields,
    answer,
    run: async (call) => present(await updateEventType(call.actor, call.params.name, inputOf(call))),
  }),
  route({
    method: 'DELETE',
    path: '/event-type/{name}',
    name: 'eventType.delete',
    summary: 'Archive an event type',
    description: 'An archived type refuses publishes. Its events stay.',
    query: z.strictObject({ expunge: flag.optional().describe('Forgets the type instead of archiving it.') }),
    run: ({ actor, params, query }) => deleteEventType(actor, params.name, query),
  }),
];
