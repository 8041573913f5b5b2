import { Ajv } from 'ajv';
import { Ajv2019 } from 'ajv/dist/2019.js';
import { Ajv2020 } from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import type { FieldError } from '@/lib/errors';

export type PayloadCheck = (payload: unknown) => FieldError | undefined;

/** Compiles a JSON Schema (draft 7 unless its `$schema` says 2019-09 or 2020-12), or throws what is wrong with it. */
export function compileSchema(schema: unknown): PayloadCheck {
  const { $schema, $async: _async, ...rules } = schema as Record<string, unknown>;
  const Dialect = /2020-12/.test(String($schema)) ? Ajv2020 : /2019-09/.test(String($schema)) ? Ajv2019 : Ajv;
  const validate = addFormats(new Dialect({ strict: false, logger: false })).compile(rules);
  return (payload) => {
    if (validate(payload)) return undefined;
    const { instancePath, params, message = 'does not fit' } = validate.errors!.at(-1)!;
    const steps = instancePath.split('/').slice(1);
    const path = steps.map((step) =>
      /^\d+$/.test(step) ? Number(step) : step.replace(/~1/g, '/').replace(/~0/g, '~'),
    );
    const named: string | undefined = params.missingProperty ?? params.additionalProperty;
    return {
      path: ['payload', ...path, ...(named ? [named] : [])],
      message: `By the event type's schema, it ${message}.`,
    };
  };
}

/** An event type's schemas are keyed by version. */
export function newestSchema(schemas: unknown): object | undefined {
  const versions = Object.entries((schemas ?? {}) as Record<string, object>);
  return versions.sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true })).at(-1)?.[1];
}
