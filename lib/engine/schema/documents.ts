import { Ajv } from 'ajv';
import { Ajv2019 } from 'ajv/dist/2019.js';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { once } from '@/lib/once';
import { isContainer, isObject, type JsonObject } from '../json-values';
import { spend, type Work } from '../slices';

export type Draft = 7 | 2019 | 2020;

export const META_SCHEMAS: Record<Draft, string> = {
  7: 'http://json-schema.org/draft-07/schema',
  2019: 'https://json-schema.org/draft/2019-09/schema',
  2020: 'https://json-schema.org/draft/2020-12/schema',
};

export const draftOf = ({ $schema }: JsonObject): Draft =>
  /2020-12/.test(String($schema)) ? 2020 : /2019-09/.test(String($schema)) ? 2019 : 7;

/** Ajv supplies the meta-schemas and the resolving of URIs. Its validators can be neither paused nor bounded. */
const fromAjv = once('metaSchemas', () => {
  const dialects = [new Ajv(), new Ajv2019(), new Ajv2020()];
  const metaSchemas = new Map(dialects.flatMap(({ schemas }) => Object.entries(schemas)));
  return { metaSchemas, resolve: dialects[0]!.opts.uriResolver.resolve };
});

function resolve(base: string, reference: string) {
  const [uri = '', fragment = ''] = (
    reference.startsWith('#') ? base + reference : fromAjv().resolve(base, reference)
  ).split('#');
  return { uri, fragment };
}

/** A schema with a URI of its own, and all that is within it. */
export interface Resource {
  uri: string;
  root: JsonObject;
  draft: Draft;
  isMeta: boolean;
  anchors: Map<string, JsonObject>;
  /** `$recursiveAnchor` is the one with an empty name. */
  dynamicAnchors: Map<string, JsonObject>;
}

const HOLD_DATA = new Set(['const', 'enum', 'default', 'examples']);
const HOLD_NAMED_SCHEMAS = new Set([
  'properties',
  'patternProperties',
  'definitions',
  '$defs',
  'dependencies',
  'dependentSchemas',
]);

/** A schema and the meta-schemas that it refers to: where each reference leads. Nothing is ever fetched. */
export class Documents {
  private readonly resources = new Map<string, Resource>();
  private readonly homes = new Map<unknown, Resource>();

  /** Up to draft 7, all that stands beside `$ref` is ignored. */
  constructor(private readonly refStandsAlone: boolean) {}

  isOnlyRef = (source: JsonObject) => this.refStandsAlone && source.$ref !== undefined;

  homeOf = (source: unknown) => this.homes.get(source);

  *add(root: JsonObject, isMeta = false): Work<Resource> {
    const open = (uri: string, source: JsonObject) => {
      const resource: Resource = {
        uri,
        root: source,
        draft: draftOf(root),
        isMeta,
        anchors: new Map(),
        dynamicAnchors: new Map(),
      };
      if (!this.resources.has(uri)) this.resources.set(uri, resource);
      return resource;
    };
    const left: [unknown, Resource][] = [[root, open('', root)]];
    while (left.length > 0) {
      const [source, outer] = left.pop()!;
      if (spend(10)) yield;
      if (Array.isArray(source)) for (const item of source) left.push([item, outer]);
      if (!isObject(source)) continue;
      const { $id, $anchor, $dynamicAnchor, $recursiveAnchor } = source;
      const isNamed = typeof $id === 'string' && (source === root || !this.isOnlyRef(source));
      const { uri, fragment } = isNamed ? resolve(outer.uri, $id) : { uri: outer.uri, fragment: '' };
      const home = uri === outer.uri ? outer : open(uri, source);
      this.homes.set(source, home);
      for (const name of [fragment, $anchor, $dynamicAnchor]) if (name) home.anchors.set(String(name), source);
      if (typeof $dynamicAnchor === 'string') home.dynamicAnchors.set($dynamicAnchor, source);
      if ($recursiveAnchor === true && source === home.root) home.dynamicAnchors.set('', source);
      for (const [keyword, inner] of Object.entries(source)) {
        if (HOLD_DATA.has(keyword) || !isContainer(inner)) continue;
        left.push([HOLD_NAMED_SCHEMAS.has(keyword) ? Object.values(inner) : inner, home]);
      }
    }
    return this.homes.get(root)!;
  }

  *find(reference: string, from: Resource): Work<{ target: unknown; home: Resource; fragment: string }> {
    const { uri, fragment } = resolve(from.uri, reference);
    let home = this.resources.get(uri);
    const meta =
      !home && fromAjv().metaSchemas.get(uri === 'http://json-schema.org/schema' ? META_SCHEMAS[from.draft] : uri);
    if (meta) home = this.resources.get(meta.baseId) ?? (yield* this.add(meta.schema as JsonObject, true));
    let target: unknown = home?.root;
    if (fragment.startsWith('/') && fragment !== '/') {
      for (const step of fragment.split('/').slice(1)) {
        const name = decodeURIComponent(step).replaceAll('~1', '/').replaceAll('~0', '~');
        target = isContainer(target) && Object.hasOwn(target, name) ? Reflect.get(target, name) : undefined;
      }
    } else if (fragment.length > 0 && fragment !== '/') target = home?.anchors.get(fragment);
    if (!home || target === undefined) throw new Error(`The reference ${reference} leads to nothing in this schema.`);
    return { target, home, fragment };
  }
}
