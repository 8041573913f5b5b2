import { expect, test } from 'vitest';
import { schemaFields } from '@/app/portal/[subscriber]/catalog/schema-fields';

const listed = (schema) =>
  schemaFields(typeof schema === 'string' ? schema : JSON.stringify(schema)).map(
    ({ path, type, required }) => `${path}${required ? '!' : ''}: ${type}`,
  );

test('fields keep the publisher’s order and digits', () => {
  expect(
    listed('{"properties": {"zebra": {"enum": [9223372036854775807, "a"]}, "404": {"const": 1.50}, "a": {}}}'),
  ).toEqual(['zebra: 9223372036854775807 | "a"', '404: 1.50', 'a: any']);
});

test('a nullable field has its type, however that is written', () => {
  const properties = {
    a: { type: ['string', 'null'], format: 'date' },
    b: { type: 'integer', nullable: true },
    c: { anyOf: [{ type: 'string' }, { type: 'null' }] },
    d: { oneOf: [{ $ref: '#/$defs/Money' }, { type: 'null' }] },
    e: { allOf: [{ $ref: '#/$defs/Money' }], nullable: true },
  };
  const Money = { type: 'object', required: ['cents'], properties: { cents: { type: 'integer' } } };
  expect(listed({ properties, $defs: { Money } })).toEqual([
    'a: string (date) | null',
    'b: integer | null',
    'c: string | null',
    'd: object | null',
    'd.cents!: integer',
    'e: object | null',
    'e.cents!: integer',
  ]);
});

test('references are followed at the root, in arrays and by anchor, and a cycle is listed once', () => {
  const schema = {
    $ref: '#/definitions/Order',
    definitions: {
      Order: { properties: { lines: { items: { $ref: '#line' } }, parent: { $ref: '#/definitions/Order' } } },
      Line: { $id: '#line', properties: { sku: { $ref: '#/definitions/Sku' } } },
      Sku: { type: 'string', description: 'As on the label.' },
    },
  };
  expect(listed(schema)).toEqual(['lines: array', 'lines[].sku: string', 'parent: object']);
  expect(schemaFields(JSON.stringify(schema))[1].description).toBe('As on the label.');
});

test('what only one of several choices requires is not required', () => {
  const choice = (kind) => ({ required: [kind], properties: { kind: { const: kind }, [kind]: { type: 'string' } } });
  expect(listed({ oneOf: [choice('card'), choice('iban')] })).toEqual([
    'kind: "card" | "iban"',
    'card: string',
    'iban: string',
  ]);
});

test('references that double at each step give a bounded list', () => {
  const chain = (link) => {
    const $defs = Array.from({ length: 60 }, (_, n) => link({ $ref: `#/$defs/${(n + 1) % 60}` }));
    return { properties: { top: { $ref: '#/$defs/0' } }, $defs };
  };
  expect(listed(chain((next) => ({ properties: { a: next, b: next } })))).toHaveLength(300);
  expect(listed(chain((next) => ({ anyOf: [next, next] }))).length).toBeLessThanOrEqual(1);
});
