// Legal filters, schemas and payloads that are as costly as can be, for the fault suite and the benchmark.

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** About 4 KB. It differs for each endpoint, and passes a payload whose `wanted` is that endpoint's number. */
export const wideFilter = (endpoint) => ({
  $or: [...times(180, (n) => ({ 'items.id': -1 - n - 180 * endpoint })), { wanted: endpoint }],
});

export const widePayload = (wanted) => ({ wanted, items: times(20, (id) => ({ id })) });

export const objectsFilter = { items: { $in: times(1300, () => ({})) } };

/** About 800 KB by default. Only the last item is the one given. */
export const manyItems = (last, count = 100_000) => ({ items: [...times(count, () => ({ a: 1 })), last] });

export const nameSchema = { properties: { name: { pattern: '^([A-Za-z0-9]+\\s?)*$' } } };

export const LONG_NAME = 'International Business Machines Corporation, Inc.';

/** Every item is tried against every branch. */
export const branchesSchema = {
  properties: { items: { items: { oneOf: times(50, (a) => ({ properties: { a: { const: a } }, required: ['a'] })) } } },
};

/** Followed naively, its references lead to the last definition 2⁶⁰ times. */
export const nestedSchema = (keyword, last) => ({
  $ref: '#/definitions/0',
  definitions: {
    ...times(60, (n) => ({ [keyword]: times(2, () => ({ $ref: `#/definitions/${n + 1}` })) })),
    60: last,
  },
});

export const cyclicSchema = {
  $ref: '#/definitions/pet',
  definitions: {
    pet: { required: ['name'], oneOf: [{ $ref: '#/definitions/cat' }, { $ref: '#/definitions/dog' }] },
    cat: { allOf: [{ $ref: '#/definitions/pet' }, { required: ['lives'] }] },
    dog: { allOf: [{ $ref: '#/definitions/pet' }, { required: ['breed'] }] },
  },
};

/** Adds the validated types `type.1` to `type.COUNT`, each with a schema of its own. */
export const addValidatedTypes = (hookwell, count) =>
  hookwell.sql(
    `insert into hookwell.event_type (name, listed, validate_payloads, schemas)
    select 'type.' || n, true, true, json_build_object('1', json_build_object('required', array['n'], 'title', n::text))
    from generate_series(1, $1::int) n`,
    [count],
  );
