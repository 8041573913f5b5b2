import { z } from 'zod';
import { config } from '@/lib/config';
import { once } from '@/lib/once';
import { STATUSES } from './errors';
import { type Route, statusesOf } from './route';
import { GROUPS } from './routes';

export type JsonSchema = z.core.JSONSchema.JSONSchema;

const errorAnswer = z
  .object({
    code: z.enum([...Object.keys(STATUSES).filter((code) => code !== 'invalid'), 'internal']),
    detail: z.string(),
  })
  .meta({ title: 'Error' });

const invalidAnswer = z
  .object({ detail: z.array(z.object({ loc: z.array(z.string()), msg: z.string(), type: z.string() })) })
  .meta({ title: 'InvalidInput' });

const PATH_NOTES: Record<string, string> = {
  app: "The subscriber's id or uid.",
  endpoint: "The endpoint's id or uid.",
  msg: "The event's id or `eventId`.",
  attempt: "The attempt's id.",
  task: "The recovery's id.",
  name: "The event type's name.",
};

const isDate = (schema: z.core.$ZodType): boolean =>
  schema instanceof z.ZodDate || (schema instanceof z.ZodUnion && schema.options.some(isDate));

export function jsonSchemaOf(schema: z.ZodType, io: 'input' | 'output'): JsonSchema {
  const { $schema, ...result } = z.toJSONSchema(schema, {
    io,
    unrepresentable: 'any',
    override({ zodSchema, jsonSchema }) {
      if (isDate(zodSchema)) {
        delete jsonSchema.anyOf;
        Object.assign(jsonSchema, { type: 'string', format: 'date-time' });
      }
      // Text that is tidied and then checked is described by the check.
      if (zodSchema instanceof z.ZodPipe && zodSchema.out instanceof z.ZodEnum) jsonSchema.enum = zodSchema.out.options;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
    },
  });
  return result;
}

export function parametersOf({ path, query }: Route) {
  const inPath = [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({
    name: name!,
    in: 'path',
    required: true,
    schema: { type: 'string', description: PATH_NOTES[name!] } as JsonSchema,
  }));
  // A query is all text, so its values are described by what they are read as.
  const inQuery = Object.entries(query ? (jsonSchemaOf(query, 'output').properties ?? {}) : {}).map(
    ([name, schema]) => ({ name, in: 'query', required: false, explode: false, schema: schema as JsonSchema }),
  );
  return [...inPath, ...inQuery];
}

const content = (schema: z.ZodType, io: 'input' | 'output', type = 'application/json') => ({
  [type]: { schema: jsonSchemaOf(schema, io) },
});

const IDEMPOTENCY_KEY = {
  name: 'idempotency-key',
  in: 'header',
  description: 'A repeat with the same key within 24 hours gets the first answer, and has no effect.',
  schema: { type: 'string' },
};

function operationOf(route: Route, tag: string) {
  const { name, summary, description, method, open, body, answer, produces } = route;
  const success = { description: 'Success.', content: answer && content(answer, 'output', produces) };
  return {
    operationId: name,
    summary,
    description,
    tags: [tag],
    security: open ? [] : undefined,
    parameters: [...parametersOf(route), ...(method === 'POST' ? [IDEMPOTENCY_KEY] : [])],
    requestBody: body && { required: !body.safeParse({}).success, content: content(body, 'input') },
    responses: {
      ...Object.fromEntries(statusesOf(route).map((status) => [status, success])),
      422: { description: 'The input is invalid.', content: content(invalidAnswer, 'output') },
      default: { description: 'Any other refusal or fault.', content: content(errorAnswer, 'output') },
    },
  };
}

/** Moves each schema that has a title into `schemas`, so that generated clients give it a name. */
function withReferences(paths: object, schemas: Record<string, unknown>) {
  return JSON.parse(JSON.stringify(paths), (_, value) => {
    if (typeof value?.title !== 'string') return value;
    schemas[value.title] = value;
    return { $ref: `#/components/schemas/${value.title}` };
  });
}

export const openApiDocument = once('openApiDocument', () => {
  const paths: Record<string, Record<string, unknown>> = {};
  for (const { name, routes } of GROUPS) {
    for (const route of routes) {
      (paths[`/api/v1${route.path}`] ??= {})[route.method.toLowerCase()] = operationOf(route, name);
    }
  }
  const schemas = {};
  return {
    openapi: '3.1.0',
    info: { title: 'Hookwell API', version: '1', license: { name: 'MIT', identifier: 'MIT' } },
    servers: [{ url: config().APP_URL }],
    security: [{ bearer: [] }],
    tags: GROUPS.map(({ name, about }) => ({ name, description: about })),
    paths: withReferences(paths, schemas),
    components: {
      schemas,
      securitySchemes: { bearer: { type: 'http', scheme: 'bearer', description: 'An API key or a portal token.' } },
    },
  };
});
